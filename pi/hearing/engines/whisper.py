"""Whisper on CTranslate2, with a window fitted to the speech."""

import math
import os
import zlib
from dataclasses import dataclass
from typing import Any

import ctranslate2
from tokenizers import Tokenizer

from notes_connector.core.errors import NotesError, Unavailable
from pi.hearing.audio import RATE, Samples
from pi.hearing.engines.mel import log_mel
from pi.hearing.engines.whisper_files import prepare

FULL_WINDOW = 30
SHORTEST_WINDOW = 10  # in less, it mis-hears more and repeats itself
MARGIN_SECONDS = 3
MOST_TOKENS = 448
TOKENS_PER_SECOND = 12
MOST_THREADS = 4


@dataclass(frozen=True)
class Window:
    """Encoded speech, which can be decoded many ways."""

    states: Any
    samples: Samples


@dataclass(frozen=True)
class Guess:
    text: str
    likelihood: float  # the mean log-probability of a token
    tokens: int
    silence: float  # the probability that nothing was said

    @property
    def is_looping(self) -> bool:
        content = self.text.encode()
        return len(content) > 2.2 * len(zlib.compress(content))

    @property
    def is_phantom(self) -> bool:
        """Whisper has words for any noise, but seldom believes them."""
        doubted = self.likelihood < -1.4 or (self.silence > 0.4 and self.likelihood < -0.6) or self.silence > 0.8
        return doubted or self.is_looping or not any(map(str.isalnum, self.text))


def thread_count(setting: int) -> int:
    return setting or min(MOST_THREADS, len(os.sched_getaffinity(0)))


class Whisper:
    """Safe to share between threads."""

    def __init__(self, size: str, threads: int = 0) -> None:
        self.size = size
        folder = prepare(size)
        try:
            self._model = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", intra_threads=thread_count(threads)
            )
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises nothing narrower
            raise Unavailable("The Whisper model is damaged.", f"Delete {folder}; it will be fetched again.") from error
        self._tokenizer.encode_special_tokens = True  # a name is text, whatever it looks like

    def encode(self, samples: Samples, window: int | None = None) -> Window:
        seconds = len(samples) / RATE
        window = min(FULL_WINDOW, window or max(SHORTEST_WINDOW, math.ceil(seconds) + MARGIN_SECONDS))
        features = ctranslate2.StorageView.from_array(log_mel(samples, window)[None])
        return Window(self._model.encode(features), samples)

    def decode(
        self,
        window: Window,
        *,
        prompt: str = "",
        beams: int = 1,
        language: str = "en",
        translate: bool = False,
        most_tokens: int | None = None,
    ) -> list[Guess]:
        """One guess a beam, best first."""
        context = [self._special("startofprev"), *self._tokens(prompt)[-(MOST_TOKENS // 2 - 8) :]] if prompt else []
        task = ("startoftranscript", language, "translate" if translate else "transcribe", "notimestamps")
        start = [*context, *map(self._special, task)]
        budget = most_tokens or 16 + round(len(window.samples) / RATE * TOKENS_PER_SECOND)
        result = self._model.generate(
            window.states,
            [start],
            beam_size=beams,
            num_hypotheses=beams,
            max_length=min(MOST_TOKENS, max(2 * budget, len(start) + budget)),  # it generates half of this at most
            return_scores=True,
            return_no_speech_prob=True,
        )[0]
        return [
            Guess(self._tokenizer.decode(tokens).strip(), score, len(tokens), result.no_speech_prob)
            for tokens, score in zip(result.sequences_ids, result.scores, strict=True)
        ]

    def decode_fully(self, window: Window, **options: Any) -> list[Guess]:
        """As `decode`, but if a short window sends it round in circles, it hears the samples in a full one."""
        guesses = self.decode(window, **options)
        return self.decode(self.encode(window.samples, FULL_WINDOW), **options) if guesses[0].is_looping else guesses

    def language_of(self, window: Window) -> tuple[str, float]:
        token, probability = self._model.detect_language(window.states)[0][0]
        return token.strip("<|>"), probability

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(f" {text}", add_special_tokens=False).ids)

    def _special(self, name: str) -> int:
        if (token := self._tokenizer.token_to_id(f"<|{name}|>")) is None:
            raise NotesError(f'Whisper knows no language "{name}".', 'Give a code such as "en" or "fr".')
        return int(token)
