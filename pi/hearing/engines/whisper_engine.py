"""The engine that needs no Vosk model: PocketSphinx spots the wake phrase, and Whisper hears the rest."""

import math

import numpy as np

from notes_connector.memory.name_sounds import WORD
from pi.hearing.audio import RATE, Samples
from pi.hearing.engines.protocols import Dictation, Spotter, Transcript
from pi.hearing.engines.sphinx import SphinxSpotter
from pi.hearing.engines.whisper import Guess, Whisper, Window
from pi.hearing.known_names import Names
from pi.hearing.rescoring import Candidate, choose

BEAMS = 5
SKIM_TOKENS = 10
# It names nobody, so that an echo of it could never be filed as a fact.
STYLE = "remember who likes, loves, hates, loathes or is allergic to what."
PLAIN_STYLE = "please."  # for a second try, when that one is echoed
# Whisper goes on in the spelling and punctuation of its prompt, and without this one often hears "a male".
BRITISH_TALK = (
    "Right, I've organised the agenda in my favourite colour, and I'll send you an email. Let's make a start."
)
AMERICAN_TALK = "Okay, I've organized the agenda in my favorite color, and I'll send you an email. Let's get started."
ECHOES = ("likes loves", "loves hates", "hates loathes", "loathes or is", "agenda in my")


class WhisperEngine:
    def __init__(self, whisper: Whisper) -> None:
        self.recogniser = f"Whisper {whisper.size}"
        self.name = f"PocketSphinx and {self.recogniser}"
        self._whisper = whisper

    def spotter(self, phrase: str) -> Spotter:
        return SphinxSpotter(phrase)

    def skim(self, samples: Samples, opening: str = "") -> str:
        window = self._whisper.encode(samples, math.ceil(len(samples) / RATE) + 2)
        return self._whisper.decode(window, prompt=_prompt([], opening), most_tokens=SKIM_TOKENS)[0].text

    def dictation(self, names: Names, opening: str = "") -> Dictation:
        return _WhisperDictation(self._whisper, names, opening)

    def hear_talk(self, window: Window, names: Names, *, british: bool) -> str:
        """English that isn't said to us, and so isn't mended towards a command."""
        listed = _prompt(_worth_prompting(self._whisper, window, names, ""), "")
        prompt = f"{listed} {BRITISH_TALK if british else AMERICAN_TALK}".strip()
        guess = self._whisper.decode_fully(window, prompt=prompt, beams=BEAMS)[0]
        if _echoes_prompt(guess.text):
            guess = self._whisper.decode_fully(window, prompt=listed, beams=BEAMS)[0]
        return "" if guess.is_phantom else guess.text


class _WhisperDictation:
    def __init__(self, whisper: Whisper, names: Names, opening: str) -> None:
        self._whisper = whisper
        self._names = names
        self._opening = opening
        self._pieces: list[Samples] = []

    def add(self, samples: Samples) -> None:
        self._pieces.append(samples)

    def transcript(self) -> Transcript:
        guesses = self._hear(self._whisper.encode(np.concatenate(self._pieces)))
        heard = [
            Candidate(guess.text, guess.likelihood * guess.tokens)
            for guess in guesses
            if not guess.is_phantom and not _echoes_prompt(guess.text)
        ]
        return choose(heard, self._names, self._opening) if heard and not guesses[0].is_phantom else Transcript()

    def _hear(self, window: Window) -> list[Guess]:
        names = _worth_prompting(self._whisper, window, self._names, self._opening)
        guesses = self._whisper.decode_fully(window, prompt=_prompt(names, self._opening), beams=BEAMS)
        if not _echoes_prompt(guesses[0].text):
            return guesses
        return self._whisper.decode_fully(window, prompt=_prompt(names, self._opening, style=PLAIN_STYLE), beams=BEAMS)


def _worth_prompting(whisper: Whisper, window: Window, names: Names, opening: str) -> list[str]:
    if names.fit_in_prompt:
        return names.spellings
    return names.sounding_like(whisper.decode(window, prompt=_prompt([], opening))[0].text)


def _prompt(names: list[str], opening: str, style: str = STYLE) -> str:
    listed = f"{', '.join(names)}. " if names else ""
    return f"{listed}{opening.capitalize()}, {style}" if opening else listed.strip()


def _echoes_prompt(text: str) -> bool:
    """Where it can't make out the words, Whisper fills in from its prompt."""
    return any(echo in " ".join(WORD.findall(text.lower())) for echo in ECHOES)
