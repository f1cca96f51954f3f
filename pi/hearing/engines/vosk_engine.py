"""Vosk spots the wake phrase and transcribes as the words arrive. Whisper may hear a doubtful sentence again."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import vosk

from notes_connector.api import WORD
from notes_connector.core.errors import Unavailable
from pi.hearing.audio import RATE, Samples
from pi.hearing.engines.protocols import Dictation, Transcript, Wake, Waker
from pi.hearing.known_names import Names
from pi.hearing.rescoring import Candidate, choose
from pi.hearing.transcripts import ROUGHLY_ALIKE, WakePhrase

if TYPE_CHECKING:
    from pi.hearing.engines.whisper_engine import WhisperEngine

ANYTHING_ELSE = "[unk]"
SURE_WORD = 0.7


class VoskEngine:
    def __init__(self, folder: Path, second: "WhisperEngine | None" = None) -> None:
        self.name = f"Vosk and {second.name}" if second else "Vosk"
        vosk.SetLogLevel(-2)
        try:
            self._model = vosk.Model(str(folder))
        except Exception as error:  # Vosk raises nothing narrower
            raise Unavailable(f"{folder} holds no Vosk model.", "Give voice.vosk_model an unpacked one.") from error
        self._second = second

    def waker(self, phrase: WakePhrase) -> Waker:
        words = WORD.findall(phrase.text.lower())
        grammar = [" ".join(words), *filter(self._knows, [ANYTHING_ELSE])] if all(map(self._knows, words)) else None
        return _VoskWaker(self._model, phrase, grammar)

    def skim(self, samples: Samples) -> str:
        return _skim(self._model, samples)

    def dictation(self, names: Names, wake: Wake | None = None) -> Dictation:
        second = self._second.dictation(names, wake) if self._second else None
        return _Hearings(_VoskDictation(self._model), second, names, wake)

    def _knows(self, word: str) -> bool:
        return bool(self._model.vosk_model_find_word(word) >= 0)


class _VoskWaker:
    """It hears a whole opening and takes the final result, since a partial one comes before the phrase has ended."""

    def __init__(self, model: Any, phrase: WakePhrase, grammar: list[str] | None) -> None:
        self._model, self._phrase, self._grammar = model, phrase, grammar
        if grammar:
            self._recogniser = vosk.KaldiRecognizer(model, RATE, json.dumps(grammar, ensure_ascii=False))

    def spots(self, samples: Samples) -> bool:
        if not self._grammar:
            return True
        results = [self._recogniser.Result()] if self._recogniser.AcceptWaveform(samples.tobytes()) else []
        text = " ".join(json.loads(result).get("text", "") for result in (*results, self._recogniser.FinalResult()))
        return f" {self._grammar[0]} " in f" {text} "

    def confirm(self, samples: Samples, *, over_talk: bool) -> Wake | None:
        text = _skim(self._model, samples)
        if self._phrase.command_in(text, over_talk=over_talk, at_least=ROUGHLY_ALIKE) is None:
            return None
        return Wake(self._phrase, self._phrase.command_in(text, over_talk=over_talk) is not None, over_talk)


def _skim(model: Any, samples: Samples) -> str:
    dictation = _VoskDictation(model)
    dictation.add(samples)
    return " ".join(word for word, _ in dictation.words())


class _VoskDictation:
    """Vosk ends a sentence at a pause of its own choosing, so its pieces are joined."""

    def __init__(self, model: Any) -> None:
        self._recogniser = vosk.KaldiRecognizer(model, RATE)
        self._recogniser.SetWords(True)
        self._words: list[dict[str, Any]] = []

    def add(self, samples: Samples) -> None:
        if self._recogniser.AcceptWaveform(samples.tobytes()):
            self._words += json.loads(self._recogniser.Result()).get("result", [])

    def words(self) -> list[tuple[str, float]]:
        """With the confidence in each. One that it has no word for leaves a doubt on the one before."""
        self._words += json.loads(self._recogniser.FinalResult()).get("result", [])
        words: list[tuple[str, float]] = []
        for word in self._words:
            if word["word"] != ANYTHING_ELSE:
                words.append((word["word"], word["conf"]))
            elif words:
                words[-1] = (words[-1][0], 0)
        return words


class _Hearings:
    """Vosk's words with the names mended; or Whisper's, if Vosk was unsure, named nobody or bent the wake phrase."""

    def __init__(self, first: _VoskDictation, second: Dictation | None, names: Names, wake: Wake | None) -> None:
        self._first = first
        self._second = second
        self._names = names
        self._wake = wake

    def add(self, samples: Samples) -> None:
        self._first.add(samples)
        if self._second:
            self._second.add(samples)

    def transcript(self) -> Transcript:
        first, is_exact = self._alone()
        if not self._second or (is_exact and first.sure and self._names.any_in(first.text)):
            return first
        again = self._second.transcript()
        is_better = again.command if self._wake else again.text
        if is_better or (again.text and again.command is None and not is_exact):
            return again
        return first

    def _alone(self) -> tuple[Transcript, bool]:
        """And whether its wake phrase, if it needs one, is the very one."""
        words = self._first.words()
        text = command = " ".join(word for word, _ in words)
        is_exact = is_near = True
        if wake := self._wake:
            found = wake.phrase.command_in(text, over_talk=wake.over_talk, at_least=ROUGHLY_ALIKE)
            if found is None:
                rest = " ".join(text.split()[len(wake.phrase.text.split()) :])
                return Transcript(text, sure=False, command=rest if wake.sure else None), False
            command, is_exact = found, wake.phrase.command_in(text, over_talk=wake.over_talk) is not None
        head = text.removesuffix(command)
        mended = choose([Candidate(command, 0)], self._names)
        if wake and not is_exact:
            is_near = wake.phrase.is_one_word_from(head) and self._names.any_in(mended.text)
        is_clear = all(confidence >= SURE_WORD for _, confidence in words[len(head.split()) :])
        whole = Transcript(head + mended.text, mended.sure and is_clear and is_near, mended.text if wake else None)
        return whole, is_exact
