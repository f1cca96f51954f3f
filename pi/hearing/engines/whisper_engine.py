"""The engine that needs no Vosk model: Whisper tiny spots the wake phrase, and a larger Whisper hears the rest."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from notes_connector.api import WORD
from pi.hearing.audio import RATE, Samples, frames_in, into_frames
from pi.hearing.engines.protocols import Dictation, Transcript, Wake, Waker
from pi.hearing.engines.whisper import Guess, Whisper, Window
from pi.hearing.engines.whisper_waker import WhisperWaker
from pi.hearing.known_names import Names
from pi.hearing.rescoring import Candidate, choose, is_garbled
from pi.hearing.tape import Tape
from pi.hearing.transcripts import WakePhrase

BEAMS = 5
SKIM_TOKENS = 10
LAST_SOUND_SECONDS = 0.15  # by which a word outlasts its alignment
UNHEARD_SECONDS = 0.8  # after that, of which 0.3 is the pause that ended the speech
SURELY_WORDS_SECONDS = 1.5
FEWEST_VOICED = frames_in(0.3)
NEAR_DENIAL = 2.5  # in log-probability
_MAY_HAVE_LOST_ITS_NOT = re.compile(r"(?<=\w )(?:is|are|was|can|could|does|has)(?= )(?! not)")
# In blurred speech, Whisper takes names from its prompt. A name's log-probability without one; a token's mean with it.
ONLY_PROMPTED, BLURRED = -13.0, -0.25
MORE_THAN_A_PHRASE_SECONDS = 3
LIKELY_SILENT = 0.35  # the probability that nothing was said
MADE_UP = -0.8  # a token's mean log-probability
# It names nobody, so that an echo of it could never be filed as a fact.
STYLE = "remember who likes what and who hates or loathes it. Gift ideas for those who love it or are allergic to it."
PLAIN_STYLE = "please."  # for a second try, when that one is echoed
ECHO_WORDS = 4
SCRAP_WORDS = 2
CUT_SHORT = 0.65  # of the best guess's length; a shorter one has left words out, and pays nothing for them
# Whisper goes on in the spelling and punctuation of its prompt, and without this one often hears "a male".
BRITISH_TALK = (
    "Right, I've organised the agenda in my favourite colour, and I'll send you an email. Let's make a start."
)
AMERICAN_TALK = "Okay, I've organized the agenda in my favorite color, and I'll send you an email. Let's get started."


class WhisperEngine:
    def __init__(self, whisper: Whisper, spotter: Callable[[], Whisper]) -> None:
        self.name = f"Whisper {whisper.size.removesuffix('.en')}"
        self._whisper = whisper
        self._spotter = spotter
        self._wakers = cache(lambda text: WhisperWaker(WakePhrase(text), self._spotter(), whisper))

    def waker(self, phrase: WakePhrase) -> Waker:
        return self._wakers(phrase.text)

    def skim(self, samples: Samples) -> str:
        return self._whisper.decode(self._whisper.encode_tightly(samples), most_tokens=SKIM_TOKENS)[0].text

    def dictation(self, names: Names, wake: Wake | None = None) -> Dictation:
        return _WhisperDictation(self._whisper, names, wake)


class _WhisperDictation:
    def __init__(self, whisper: Whisper, names: Names, wake: Wake | None) -> None:
        self._whisper = whisper
        self._names = names
        self._wake = wake
        self._phrase = wake.phrase.written if wake else ""
        self._pieces: list[Samples] = []

    def add(self, samples: Samples) -> None:
        self._pieces.append(samples)

    def transcript(self) -> Transcript:
        """A sure wake's phrase is put in Whisper's mouth, so a mis-hearing of it can't cost the command."""
        wake, window = self._wake, self._whisper.encode_tightly(np.concatenate(self._pieces))
        opening = self._phrase if wake and wake.sure else ""
        heard, likelihood = self._hear(window, opening)
        heard, rest = self._checked(window, heard, likelihood) if heard.text else (heard, None)
        if rest:
            more, _ = self._hear(rest, "")
            if more.sure or len(rest.samples) > SURELY_WORDS_SECONDS * RATE:  # a shorter doubt is an echo or a cough
                is_sure = more.sure and (heard.sure or self._is_only_the_phrase(heard.text))
                heard = Transcript(f"{heard.text} {more.text}".strip(), is_sure)
        if wake is None:
            return heard
        command = wake.phrase.command_in(heard.text, over_talk=wake.over_talk)
        return replace(heard, command=command and _said_once(command, wake.phrase))

    def _hear(self, window: Window, opening: str) -> tuple[Transcript, float]:
        """With the mean log-probability of its tokens."""
        names = _worth_prompting(self._whisper, window, self._names)
        start = f"{opening}," if opening and _is_long(window) else opening  # at a full stop, it often stops for good
        for style in (STYLE, PLAIN_STYLE):
            prompt = f"{_listed(names)}{self._phrase}, {style}" if self._phrase else _listed(names).strip()
            guesses = self._whisper.decode_fully(window, prompt=prompt, opening=start, beams=BEAMS)
            if not _echoes(guesses[0], prompt, self._phrase):
                break
        guesses = [guess for guess in guesses if not guess.is_looping and not _echoes(guess, prompt, self._phrase)]
        guesses = [guess for guess in guesses if not opening or guess.text.count(opening) == 1] or guesses
        if not guesses or (guesses[0].is_phantom and not opening):
            return Transcript(opening), 0
        is_scrap = len(WORD.findall(guesses[0].text.removeprefix(opening))) <= SCRAP_WORDS
        if opening and is_scrap and guesses[0].likelihood < MADE_UP:
            return Transcript(opening), 0  # made to say the phrase, it has gone on into the silence after it
        if self._wake and not opening and is_scrap and guesses[0].silence > LIKELY_SILENT:
            return Transcript(""), 0  # the clatter after the phrase
        whole = (guess for guess in guesses if guess.tokens >= CUT_SHORT * guesses[0].tokens)
        candidates = [Candidate(guess.text, guess.likelihood * guess.tokens) for guess in whole]
        heard = choose(candidates, self._names, self._phrase)
        # The words that were put in its mouth count as certain, and would hide the doubt in a short command.
        likelihood = candidates[0].score / max(1, guesses[0].tokens - len(self._whisper.tokens(start)))
        is_unclear = style != STYLE or is_garbled(heard.text, likelihood, self._names, self._phrase)
        if is_unclear and not self._is_only_the_phrase(heard.text):
            heard = replace(heard, sure=False)
        return heard, likelihood

    def _is_only_the_phrase(self, text: str) -> bool:
        return bool(self._wake and self._wake.phrase.command_in(text) == "")

    def _checked(self, window: Window, heard: Transcript, likelihood: float) -> tuple[Transcript, Window | None]:
        """Against the sound, with no prompt. Also gives the speech after its last word, where it stopped short."""
        text = heard.text.rstrip(".,?!… ") + "."
        denied = _MAY_HAVE_LOST_ITS_NOT.sub(lambda verb: f"{verb[0].replace('can', 'ca')}n't", text, count=1)
        fits = self._whisper.fit(window, list(dict.fromkeys([text, denied])))
        may_be_denied = any(fit.likelihood > fits[0].likelihood - NEAR_DENIAL for fit in fits[1:])
        has_a_prompted_name = any(score < ONLY_PROMPTED and self._names.has_word(word) for word, score in fits[0].words)
        if may_be_denied or (has_a_prompted_name and likelihood < BLURRED):
            heard = replace(heard, sure=False)
        rest = window.samples[round((fits[0].end + LAST_SOUND_SECONDS) * RATE) :]
        is_covered = len(rest) < UNHEARD_SECONDS * RATE or _voiced_frames(rest) < FEWEST_VOICED
        return heard, None if is_covered else self._whisper.encode_tightly(rest)


def hear_talk(whisper: Whisper, window: Window, names: Names, *, british: bool) -> str:
    """English that isn't said to us, and so isn't mended towards a command."""
    listed = _listed(_worth_prompting(whisper, window, names))
    style = BRITISH_TALK if british else AMERICAN_TALK
    guess = whisper.decode_fully(window, prompt=listed + style, beams=BEAMS)[0]
    if "agenda in my" in guess.text:
        guess = whisper.decode_fully(window, prompt=listed.strip(), beams=BEAMS)[0]
    return "" if guess.is_phantom else guess.text


def _is_long(window: Window) -> bool:
    return len(window.samples) > MORE_THAN_A_PHRASE_SECONDS * RATE


def _worth_prompting(whisper: Whisper, window: Window, names: Names) -> list[str]:
    return names.spellings if names.fit_in_prompt else names.sounding_like(whisper.decode(window)[0].text)


def _listed(names: list[str]) -> str:
    return f"{', '.join(names)}. " if names else ""


def _echoes(guess: Guess, prompt: str, phrase: str) -> bool:
    """Where it can't make out the words, Whisper fills in from its prompt."""
    said, prompted = (WORD.findall(text.replace(phrase, "").lower()) for text in (guess.text, prompt))
    runs = {tuple(prompted[at : at + ECHO_WORDS]) for at in range(len(prompted) - ECHO_WORDS + 1)}
    is_shuffled = len(said) > ECHO_WORDS and set(said) <= set(WORD.findall(STYLE.lower())) <= set(prompted)
    return is_shuffled or any(tuple(said[at : at + ECHO_WORDS]) in runs for at in range(len(said)))


def _said_once(command: str, phrase: WakePhrase) -> str:
    """Without the wake phrase again, or a sentence again: at the end of the sound Whisper may start over."""
    kept: list[str] = []
    for sentence in re.split(r"(?<=[.?!])\s+", command):
        while (rest := phrase.command_in(sentence)) is not None:
            sentence = rest
        if sentence and not any(one.lower().startswith(sentence.lower().rstrip(".")) for one in kept):
            kept.append(sentence)
    return " ".join(kept)


def _voiced_frames(samples: Samples) -> int:
    tape, count = Tape(), 0
    for frame in into_frames([samples]):
        tape.add(frame)
        count += tape.voiced_for > 0
    return count
