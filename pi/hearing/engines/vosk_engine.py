"""Vosk spots the wake phrase and transcribes as the words arrive. Whisper may hear a doubtful sentence again."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import vosk

from notes_connector.core.errors import Unavailable
from notes_connector.memory.name_sounds import WORD
from pi.hearing.audio import RATE, Samples
from pi.hearing.engines.protocols import Dictation, Spotter, Spotting, Transcript
from pi.hearing.known_names import Names
from pi.hearing.rescoring import Candidate, choose

if TYPE_CHECKING:
    from pi.hearing.engines.whisper_engine import WhisperEngine

ANYTHING_ELSE = "[unk]"
SURE_WORD = 0.7
# A partial result has no times unless it is decoded in full, which would cost more than the spotting does.
SECONDS_PER_WORD = 0.3
SPOTTING_LAG_SECONDS = 0.3


class VoskEngine:
    def __init__(self, folder: Path, second: "WhisperEngine | None" = None) -> None:
        self.name = f"Vosk and {second.recogniser}" if second else "Vosk"
        vosk.SetLogLevel(-2)
        try:
            self._model = vosk.Model(str(folder))
        except Exception as error:  # Vosk raises nothing narrower
            raise Unavailable(f"{folder} holds no Vosk model.", "Give voice.vosk_model an unpacked one.") from error
        self._second = second

    def spotter(self, phrase: str) -> Spotter:
        words = WORD.findall(phrase.lower())
        if not all(map(self._knows, words)):
            from pi.hearing.engines.sphinx import SphinxSpotter

            return SphinxSpotter(phrase)
        grammar = [" ".join(words), *filter(self._knows, [ANYTHING_ELSE])]
        return _VoskSpotter(vosk.KaldiRecognizer(self._model, RATE, json.dumps(grammar, ensure_ascii=False)), words)

    def skim(self, samples: Samples, opening: str = "") -> str:
        dictation = _VoskDictation(self._model)
        dictation.add(samples)
        return dictation.transcript().text

    def dictation(self, names: Names, opening: str = "") -> Dictation:
        second = self._second.dictation(names, opening) if self._second else None
        return _Hearings(_VoskDictation(self._model), second, names, opening)

    def _knows(self, word: str) -> bool:
        return bool(self._model.vosk_model_find_word(word) >= 0)


class _VoskSpotter:
    def __init__(self, recogniser: Any, words: list[str]) -> None:
        self._recogniser = recogniser
        self._words = words

    def feed(self, frame: Samples) -> Spotting | None:
        ended = self._recogniser.AcceptWaveform(frame.tobytes())
        result = json.loads(self._recogniser.Result() if ended else self._recogniser.PartialResult())
        if f" {' '.join(self._words)} " not in f" {result.get('text') or result.get('partial')} ":
            return None
        self.reset()
        return Spotting(SPOTTING_LAG_SECONDS + SECONDS_PER_WORD * len(self._words))

    def reset(self) -> None:
        self._recogniser.Reset()


class _VoskDictation:
    """Vosk ends a sentence at a pause of its own choosing, so its pieces are joined."""

    def __init__(self, model: Any) -> None:
        self._recogniser = vosk.KaldiRecognizer(model, RATE)
        self._recogniser.SetWords(True)
        self._words: list[dict[str, Any]] = []

    def add(self, samples: Samples) -> None:
        if self._recogniser.AcceptWaveform(samples.tobytes()):
            self._words += json.loads(self._recogniser.Result()).get("result", [])

    def transcript(self) -> Transcript:
        self._words += json.loads(self._recogniser.FinalResult()).get("result", [])
        text = " ".join(word["word"] for word in self._words if word["word"] != ANYTHING_ELSE)
        return Transcript(text, sure=all(word["conf"] >= SURE_WORD for word in self._words))


class _Hearings:
    """Vosk's words with the names mended; or Whisper's, if Vosk was unsure or heard no known name."""

    def __init__(self, first: Dictation, second: Dictation | None, names: Names, opening: str) -> None:
        self._first = first
        self._second = second
        self._names = names
        self._opening = opening

    def add(self, samples: Samples) -> None:
        self._first.add(samples)
        if self._second:
            self._second.add(samples)

    def transcript(self) -> Transcript:
        first = self._first.transcript()
        mended = choose([Candidate(first.text, 0)], self._names, self._opening)
        if not self._second or not first.text or (first.sure and self._names.any_in(mended.text)):
            return mended
        return again if (again := self._second.transcript()).text else mended
