"""Chooses among a recogniser's guesses, and mends them by sound, knowing what people say to us and of whom."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise

from notes_connector.api import WORD
from pi.hearing.engines.protocols import Transcript
from pi.hearing.known_names import Names
from pi.hearing.likelihood import NAME, is_known, log_likelihood, tokens_of
from pi.hearing.mending import SPEAKER_WORDS, mends_of

# Scores are log-probabilities by the recogniser, to which the wording adds at this weight.
WORDING_WEIGHT = 0.45
WORD_BONUS = 3.0  # else the shortest guess would always read best
STRANGER_COST = 8.0  # of reading a word as the name of someone who isn't in the vault
DOUBT = 0.7  # a guess that scores this near the best is a rival
MOST_MENDS, MOST_ODD = 4, 2
GARBLED, USUAL_WORD, ODDNESS_WEIGHT, NOBODY_COST = -0.46, -4.0, 0.02, 0.08
LONGEST_RESCORED = 40  # words

_BARE_NO = re.compile(r"(\w+),? no (?!longer)")  # "Tom, no sign language"
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|dislike\w*|hate[sd]?|loathe[sd]?|detest\w*|\w+n['’]t)\b")


@dataclass(frozen=True)
class Candidate:
    text: str
    score: float
    is_guess: bool = False


@dataclass(frozen=True)
class _Reading:
    score: float
    people: set[str]  # the words taken for names


def choose(guesses: Sequence[Candidate], names: Names, opening: str = "") -> Transcript:
    """Wording never drops a negation, nor turns a stranger such as Tim into the vault's Tom.

    The result is unsure if a guess that is nearly as good differs in a negation or in the person.
    """
    surest = max(guesses, key=lambda guess: guess.score)
    if len(WORD.findall(surest.text)) > LONGEST_RESCORED:
        return Transcript(surest.text)

    def command(guess: Candidate) -> str:
        return _command_in(guess.text, opening)

    @cache
    def total(guess: Candidate) -> float:
        return guess.score + WORDING_WEIGHT * _read(command(guess), names).score

    kept = "".join(word for word in _read(command(surest), names).people if is_known(word) and not names.has_word(word))
    allowed = [guess for guess in guesses if _negations(guess) >= _negations(surest) and kept in guess.text.lower()]
    # A guess with a non-word in it reads badly until it is mended, so it gets that chance before it is judged.
    odd = (guess for guess in allowed if not all(is_known(w) or names.has_word(w) for w in _plain_words(guess)))
    mended_odd = (one for guess in islice(odd, MOST_ODD) for one in _mended(guess, names, opening))
    best = max([*allowed, *(one for one in mended_odd if names.same_in(one.text, surest.text))], key=total)
    rivals = [guess for guess in guesses if total(guess) > total(best) - DOUBT]
    for _ in range(MOST_MENDS):
        if (mended := max([best, *_mended(best, names, opening)], key=total)) is best:
            break
        best = mended
    rivals += [guess for guess in guesses if guess.score > surest.score - DOUBT]
    turned = any(_negations(rival) != _negations(best) for rival in rivals)
    sure = not (turned or best.is_guess) and not any(names.differ(rival.text, best.text) for rival in rivals)
    may_be_knows = any(names.has_word(found[1]) for found in _BARE_NO.finditer(best.text))
    people = _read(command(best), names).people
    return Transcript(WORD.sub(lambda word: _capitalised(word[0], people), best.text), sure and not may_be_knows)


def is_garbled(text: str, likelihood: float, names: Names, opening: str = "") -> bool:
    """By the recogniser's mean log-probability of a token, of which more is asked the odder the wording is."""
    tokens = tokens_of(_command_in(text, opening), names.has_word)
    oddness = USUAL_WORD - log_likelihood(tokens) / (len(tokens) + 1)
    is_of_nobody = NAME not in tokens and SPEAKER_WORDS.isdisjoint(tokens)  # so a name may have been lost
    return likelihood - ODDNESS_WEIGHT * oddness - NOBODY_COST * is_of_nobody < GARBLED


def _plain_words(guess: Candidate) -> list[str]:
    return [word.removesuffix("'s") for word in WORD.findall(guess.text.lower())]


def _capitalised(word: str, people: set[str]) -> str:
    return word.capitalize() if word.islower() and word.removesuffix("'s") in people else word


def _negations(guess: Candidate) -> int:
    return len(_NEGATION.findall(guess.text.lower()))


def _read(text: str, names: Names) -> _Reading:
    """The likeliest one: "will" may be a name or a word, and where nobody known is named, a stranger may be."""
    written = [word.removesuffix("'s") for word in WORD.findall(text.replace("’", "'"))]
    known = {word.lower() for word in written if names.has_word(word)}
    # As in "what will Tom want", where the two would pass for one long name.
    known -= {
        word for word, following in pairwise(written) if word.islower() and following.istitle() and is_known(word)
    }
    ways = [(known, 0.0), *((known - {word}, 0.0) for word in known if is_known(word))]
    if not known:
        namelike = (word for word in written if (word.istitle() and len(word) > 1) or not is_known(word.lower()))
        ways += [({word.lower()}, STRANGER_COST) for word in namelike]
    readings = []
    for people, cost in ways:
        tokens = tokens_of(text, people.__contains__)
        readings.append(_Reading(log_likelihood(tokens) + WORD_BONUS * len(tokens) - cost, people))
    return max(readings, key=lambda reading: reading.score)


def _mended(guess: Candidate, names: Names, opening: str) -> Iterator[Candidate]:
    command = _command_in(guess.text, opening)
    head = guess.text.removesuffix(command)
    for mend in mends_of(command, names):
        text = head + command[: mend.start] + mend.words + command[mend.end :]
        mended = Candidate(text, guess.score - mend.cost, guess.is_guess or mend.is_guess)
        if _negations(mended) >= _negations(guess) and mended.text.lower() != guess.text.lower():
            yield mended


def _command_in(text: str, opening: str) -> str:
    return re.split(re.escape(opening), text, maxsplit=1, flags=re.I)[-1] if opening else text
