"""Reads a transcript for the wake phrase, and for signs that its speaker hasn't finished."""

from notes_connector.api import WORD, SoundMatcher
from notes_connector.text.sounds.letter_sounds import plain_letters
from notes_connector.text.sounds.pronounce import pronounce, syllables


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# What may come before the wake phrase. Anything else makes it part of some other sentence.
LEAD_INS = _set(
    "hey hay hi he a eh hello ok okay o k google googol goggle gugu um umm uh er erm ah oh hmm so and also please well "
    "right alright all now then yes yeah no oops sorry actually wait"
)
# Where a fainter voice was talking, its words may come before too, unless they run on into the wake phrase.
RUN_ONS = _set(
    "it it's its is isn't that that's this these those them they're there are was wasn't were be been not one all "
    "down look looked looking check written wrote put somewhere something nothing everything what's probably already"
)
# What follows it only when somebody is talking about their notes.
PASSING_REMARKS = _set("somewhere someplace anyway though too either or but because from of app")
EVERYDAY_OPENINGS = _set("in on to at for from my the")
AFTER_WHICH = _set("i we you he she they are were was means reminds nobody")  # but "which foods..." asks
DANGLING = _set(
    "remember note that the a an my your his their our and or but to of with for in on at from under into about is are "
    "was has have does doesn't don't can't isn't not really also very likes loves hates dislikes enjoys adores prefers "
    "wants needs allergic called named um umm uh er erm add put get buy set said"
)
DANGLING_UNLESS_ASKED = _set("like love hate dislike enjoy want stand eat")
QUESTION_WORDS = _set("what which who whose where when how why what's who's where's when's")
ASKING = QUESTION_WORDS | _set("does do did is are was has have tell")
PRONOUN_ENDINGS = _set("undo scratch forget cancel delete remove repeat say save move")  # "undo that" is whole
POLITE_OPENINGS = {(verb, "you") for verb in ("can", "could", "would", "will")}
PRIVACY_REQUESTS = {"mute", "mute yourself", "mute the microphone", "stop listening"}
ALIKE = 0.97  # "in my nose" and "in minutes" fall short of this
ROUGHLY_ALIKE = 0.8
OVERHEARD_WORDS = 3
SENTENCE_ENDS = ".?!"


class WakePhrase:
    def __init__(self, phrase: str) -> None:
        self.text = phrase
        self._words = len(WORD.findall(phrase))
        self._matcher = SoundMatcher([phrase])
        self.syllables = sum(syllables(ways[0]) for ways in pronounce(WORD.findall(phrase)).values())
        self.is_everyday = _words(phrase)[0] in EVERYDAY_OPENINGS  # so it may be part of a remark
        self.written = phrase[:1].upper() + phrase[1:].rstrip(",.!?")  # as a recogniser would open a sentence

    def command_in(self, transcript: str, *, over_talk: bool = False, at_least: float = ALIKE) -> str | None:
        """What follows the wake phrase, if that opens a sentence, however it is spelled."""
        words = list(WORD.finditer(transcript))
        best, end, opens = 0.0, 0, True
        for first, word in enumerate(words):
            opens = opens or any(mark in transcript[words[first - 1].end() : word.start()] for mark in SENTENCE_ENDS)
            for last in words[first : first + self._words + 1] if opens else ():
                ranked = self._matcher.rank(transcript[word.start() : last.end()], at_least)
                if ranked and ranked[0][1] > best:
                    best, end = ranked[0][1], last.end()
            said = plain_letters(word[0])
            opens = (opens and said in LEAD_INS) or (over_talk and first < OVERHEARD_WORDS and said not in RUN_ONS)
        return transcript[end:].lstrip(" ,.:;!?-–—…").strip() if best else None

    def is_in(self, transcript: str) -> bool:
        """Anywhere in it."""
        return bool(self._matcher.matches(transcript, ALIKE))

    def is_echoed_in(self, command: str) -> bool:
        """Whether the command opens with the phrase's last words, as one that was made up from the prompt may."""
        ending = _words(self.text)[-2:]
        return _words(command)[: len(ending)] == ending

    def rival_in(self, transcript: str) -> str:
        """The words that stand in its place; none after a lead-in, where that place isn't known."""
        words = transcript.split()[: self._words]
        is_led_in = not (LEAD_INS - {"and"}).isdisjoint(_words(transcript)[:1])
        return "" if is_led_in else " ".join(words).strip(",.")

    def is_one_word_from(self, words: str) -> bool:
        heard, meant = _words(words)[-self._words :], _words(self.text)
        return len(heard) == len(meant) > 1 and sum(one != other for one, other in zip(heard, meant, strict=True)) <= 1


def is_passing_remark(command: str) -> bool:
    first, second, *_ = *_words(command), "", ""
    if first == "which":
        return second in AFTER_WHICH or (second == "is" and not command.endswith("?"))
    return first in PASSING_REMARKS


def as_meant(command: str) -> str:
    """Without a recogniser's misleading mark: "?" after "could you note that...", or "." after a question."""
    if not {*ASKING, "am"}.isdisjoint(_words(command)[:1]):
        return command.removesuffix(".")
    return command.removesuffix("?") if tuple(_words(command)[:2]) in POLITE_OPENINGS else command


def asks_for_privacy(command: str) -> bool:
    return " ".join(word for word in _words(command) if word != "please") in PRIVACY_REQUESTS


def is_unfinished(command: str) -> bool:
    """Whether the words break off where no sentence ends, so that a silence is a pause to think."""
    words = _words(command)
    if not words or command.endswith((",", "...", "…", "-")):
        return True
    if QUESTION_WORDS.intersection(words) or (words[-1] == "that" and PRONOUN_ENDINGS.intersection(words[-2:])):
        return words[-1] in QUESTION_WORDS | {"the", "my", "does", "and", "um", "uh"}
    return words[-1] in DANGLING | DANGLING_UNLESS_ASKED or words[-1].endswith("'s") or _is_only_a_subject(words)


def _is_only_a_subject(words: list[str]) -> bool:
    """As in "Tom", "does Tom" or "remember that Mei Lin", but not "undo"."""
    rest = [word for word in words if word not in DANGLING]
    return len(rest) == 1 and words[0] in _set("remember note does is") and words[-1] == rest[0]


def _words(text: str) -> list[str]:
    return WORD.findall(plain_letters(text))


def is_question(command: str) -> bool:
    return command.endswith("?") or not ASKING.isdisjoint(_words(command)[:1])
