"""Whisper on CTranslate2, with a window fitted to the speech."""

import hashlib
import math
import os
import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from notes_connector.core.errors import NotesError, Unavailable
from pi.hearing.audio import RATE, Samples
from pi.hearing.engines.mel import log_mel
from pi.hearing.engines.whisper_files import prepare
from pi.hearing.memory import ONE_MODEL_AT_A_TIME

FULL_WINDOW = 30
SHORTEST_WINDOW = 10  # in less, it mis-hears more and repeats itself
MARGIN_SECONDS = 3
TIGHTEST_WINDOW, TIGHT_MARGIN_SECONDS = 6, 0.5
OPENING_WINDOW = 2.4  # in less, it may make nothing at all of clear words
STATES_PER_SECOND = 50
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


@dataclass(frozen=True)
class Fit:
    """Of given words to the speech."""

    likelihood: float  # the log-probability that it opens with them
    end: float  # in seconds, of all but their last token, which takes whatever sound is left
    words: tuple[tuple[str, float], ...]  # each with its log-probability


def thread_count(setting: int) -> int:
    return setting or min(MOST_THREADS, len(os.sched_getaffinity(0)))


def murmur() -> Samples:
    """Two seconds of noise with the rhythm of speech."""
    hiss, moments = np.random.default_rng(0).normal(size=2 * RATE), np.arange(2 * RATE) / RATE
    return np.asarray(1000 * np.convolve(hiss, np.ones(8), "same") * np.sin(4 * np.pi * moments) ** 2, np.int16)


_tokenizers: dict[bytes, Tokenizer] = {}


def _tokenizer_in(path: Path) -> Tokenizer:
    """The English models have the same one, which is large."""
    content = path.read_bytes()
    if (key := hashlib.sha256(content).digest()) not in _tokenizers:
        _tokenizers[key] = Tokenizer.from_buffer(content)
        _tokenizers[key].encode_special_tokens = True  # a name is text, whatever it looks like
    return _tokenizers[key]


class Whisper:
    """Safe to share between threads. A size that ends in ".en" knows only English, and hears it better."""

    def __init__(self, size: str, threads: int = 0) -> None:
        self.size = size
        folder = prepare(size)
        try:
            self._model = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", intra_threads=thread_count(threads)
            )
            self._tokenizer = _tokenizer_in(folder / "tokenizer.json")
        except Exception as error:  # tokenizers raises nothing narrower
            raise Unavailable("The Whisper model is damaged.", f"Delete {folder}; it will be fetched again.") from error

    def encode(self, samples: Samples, window: int | None = None) -> Window:
        seconds = len(samples) / RATE
        window = min(FULL_WINDOW, window or max(SHORTEST_WINDOW, math.ceil(seconds) + MARGIN_SECONDS))
        return Window(self._states(samples, window), samples)

    def encode_tightly(self, samples: Samples) -> Window:
        """`encode` at half the cost. The decoder needs silence to stop at, which is encoded only once."""
        seconds = max(TIGHTEST_WINDOW, len(samples) / RATE + TIGHT_MARGIN_SECONDS)
        speech = self._states(samples, min(FULL_WINDOW, seconds))
        states = np.concatenate([np.asarray(speech), self._silence], axis=1)
        return Window(ctranslate2.StorageView.from_array(states), samples)

    def encode_opening(self, samples: Samples) -> Window:
        """Cheaper still, but good only for `fit`."""
        return Window(self._states(samples, max(OPENING_WINDOW, len(samples) / RATE)), samples)

    def fit(self, window: Window, texts: list[str], *, prompt: str = "") -> list[Fit]:
        """In one pass of the decoder, however long the texts."""
        states = ctranslate2.StorageView.from_array(np.repeat(np.asarray(window.states), len(texts), axis=0))
        steps = min(2 * states.shape[1], 2 * STATES_PER_SECOND * len(window.samples) // RATE)
        tokens = list(map(self.tokens, texts))
        with ONE_MODEL_AT_A_TIME:
            results = self._model.align(states, self._start(prompt), tokens, steps)
        return list(map(self._fit_of, tokens, results))

    def decode(
        self,
        window: Window,
        *,
        prompt: str = "",
        opening: str = "",
        beams: int = 1,
        language: str = "en",
        translate: bool = False,
        most_tokens: int | None = None,
    ) -> list[Guess]:
        """One guess a beam, best first. Each begins with `opening`, whatever was said."""
        start = [*self._start(prompt, language, translate), self._special("notimestamps"), *self.tokens(opening)]
        budget = most_tokens or 16 + round(len(window.samples) / RATE * TOKENS_PER_SECOND)
        with ONE_MODEL_AT_A_TIME:
            result = self._model.generate(
                window.states,
                [start],
                beam_size=beams,
                num_hypotheses=beams,
                max_length=min(MOST_TOKENS, max(2 * budget, len(start) + budget)),  # it generates half at most
                return_scores=True,
                return_no_speech_prob=True,
            )[0]
        return [
            Guess(self._tokenizer.decode(tokens).strip(), score, len(tokens), result.no_speech_prob)
            for tokens, score in zip(result.sequences_ids, result.scores, strict=True)
        ]

    def decode_fully(self, window: Window, **options: Any) -> list[Guess]:
        """As `decode`, but if a short window sends it round in circles, it hears the samples in a longer one."""
        guesses = self.decode(window, **options)
        if not guesses[0].is_looping:
            return guesses
        return self.decode(self.encode(window.samples, len(window.samples) // RATE + SHORTEST_WINDOW + 2), **options)

    def language_of(self, window: Window) -> tuple[str, float]:
        token, probability = self._model.detect_language(window.states)[0][0]
        return token.strip("<|>"), probability

    def tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(f" {text}", add_special_tokens=False).ids) if text else []

    def _fit_of(self, tokens: list[int], aligned: Any) -> Fit:
        scores = np.log(np.array(aligned.text_token_probs) + 1e-30)
        end = max((at for token, at in aligned.alignments if token < len(tokens) - 1), default=0)
        starts = [at for at, token in enumerate(tokens) if not self._tokenizer.decode([token])[:1].isalpha()]
        spans = (slice(*pair) for pair in pairwise([*starts, len(tokens)]))
        words = tuple((self._tokenizer.decode(tokens[span]).strip(), float(scores[span].sum())) for span in spans)
        return Fit(float(scores.sum()), end / STATES_PER_SECOND, words)

    def _start(self, prompt: str, language: str = "en", translate: bool = False) -> list[int]:
        context = [self._special("startofprev"), *self.tokens(prompt)[-(MOST_TOKENS // 2 - 8) :]] if prompt else []
        task = (language, "translate" if translate else "transcribe") if self._model.is_multilingual else ()
        return [*context, *map(self._special, ("startoftranscript", *task))]

    def _states(self, samples: Samples, seconds: float) -> Any:
        with ONE_MODEL_AT_A_TIME:
            return self._model.encode(ctranslate2.StorageView.from_array(log_mel(samples, seconds)[None]))

    @cached_property
    def _silence(self) -> NDArray[np.float32]:
        """Every other state of the six seconds that end a window, long after a sound."""
        return np.array(self._states(murmur(), 12))[:, 6 * STATES_PER_SECOND :: 2].copy()

    def _special(self, name: str) -> int:
        if (token := self._tokenizer.token_to_id(f"<|{name}|>")) is None:
            raise NotesError(f'Whisper knows no language "{name}".', 'Give a code such as "en" or "fr".')
        return int(token)
