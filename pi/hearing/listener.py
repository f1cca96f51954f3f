"""Turns frames into commands: a gate, then a wake spotter, then a recogniser that confirms the wake."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from notes_connector.core.messages import Command
from pi.hearing.audio import FRAME, Samples, frames_in
from pi.hearing.engines.protocols import Engine, Spotting
from pi.hearing.known_names import Names
from pi.hearing.tape import SMOOTHING, Tape
from pi.hearing.transcripts import ROUGHLY_ALIKE, WakePhrase, as_meant, is_passing_remark, is_unfinished
from pi.hearing.utterance import TAIL, Utterance

GATE_OPENS_AFTER = 2  # voiced frames
GATE_LEAD = frames_in(0.3)
GATE_LINGERS = frames_in(0.6)
LONGEST_LEAD_IN = frames_in(1.8)  # room for "um, hey Google"
SPOTTING_ERROR = frames_in(0.6)  # in noise, the spotter may miss the phrase's first sounds
PHRASE_LENGTH = frames_in(1.4)  # by which the spotter would have spoken up
ANSWER_BEGINS_AFTER = frames_in(0.12)
ANSWER_WAIT_SECONDS = 8
COMMAND_WAIT = frames_in(6)  # after the wake phrase alone
THINKING_WAIT = frames_in(2.5)
LONGEST_COMMAND = frames_in(19)
LONGEST_ANSWER = frames_in(10)
FEW_WORDS = 2


@dataclass(frozen=True)
class Heard:
    text: str  # the command
    transcript: str  # all that was said, as it was recognised
    sure: bool  # False if it might have been somebody else's name, or the opposite
    samples: Samples = field(repr=False, compare=False)

    def command(self, **fields: Any) -> Command:
        return Command(text=self.text, spoken=True, heard=self.transcript, doubtful=not self.sure, **fields)


class Listener:
    """Hears one stream. A live one starts to transcribe as soon as the speaker seems to have stopped."""

    def __init__(
        self,
        engine: Engine,
        wake: WakePhrase,
        names: Callable[[], Names],
        *,
        pause_seconds: float,
        live: bool = False,
    ) -> None:
        self.on_prompt: Callable[[], None] = lambda: None  # called when the wake phrase came alone
        self._engine = engine
        self._wake = wake
        self._names = names
        self._pause = frames_in(pause_seconds)
        self._live = live
        self._spotter = engine.spotter(wake.text)
        self._woken = self._stood_out = False
        self.reset()

    @property
    def is_attending(self) -> bool:
        """Whether it is taking down a command, or waiting for one that needs no wake phrase."""
        return self._utterance is not None or self._open_for > 0

    def reset(self) -> None:
        """Forget all that was heard, as after a gap in the stream."""
        self._tape = Tape()
        self._spotter.reset()
        self._utterance: Utterance | None = None
        self._gate_for = 0
        self._open_for = 0

    def expect_speech(self, seconds: float = ANSWER_WAIT_SECONDS) -> None:
        """Take what is said next without the wake phrase, if it begins in time."""
        self._open_for = frames_in(seconds)

    def hear(self, frames: Iterable[Samples]) -> Iterator[Heard]:
        """The commands in a stream that ends, such as a recording."""
        yield from filter(None, map(self.feed, chain(frames, [np.zeros(FRAME, np.int16)] * GATE_LINGERS)))
        yield from filter(None, [self.finish()])

    def feed(self, frame: Samples) -> Heard | None:
        self._tape.add(frame)
        self._open_for = max(0, self._open_for - 1)
        if self._utterance:
            self._utterance.add(frame)
            return self.finish() if self._has_ended(self._utterance) else None
        if not self._open_for:
            self._spot(frame)
        elif self._tape.voiced_for >= ANSWER_BEGINS_AFTER:
            self._begin(self._tape.voiced_for, woken=False)
        return None

    def finish(self) -> Heard | None:
        """End the utterance under way, and give its command if it holds one."""
        utterance, self._utterance = self._utterance, None
        if utterance is None or not (text := self._command_in(utterance)):
            return None
        if self._woken and len(text.split()) <= FEW_WORDS and not self._wakes_unprompted(utterance):
            return None
        self._open_for, transcript = 0, utterance.transcript()
        return Heard(as_meant(text), transcript.text, transcript.sure, utterance.samples)

    def _wakes_unprompted(self, utterance: Utterance) -> bool:
        """Told to expect the phrase, a recogniser hears it in "and may not say", and a few words can't gainsay that."""
        heard = self._engine.skim(utterance.samples)
        return self._wake.command_in(heard, over_talk=self._stood_out, at_least=ROUGHLY_ALIKE) is not None

    def _spot(self, frame: Samples) -> None:
        frames = [frame]
        if self._tape.voiced_for >= GATE_OPENS_AFTER:
            if not self._gate_for:
                self._spotter.reset()
                frames = self._tape.last(GATE_LEAD)
            self._gate_for = GATE_LINGERS
        elif self._gate_for:
            self._gate_for -= 1
        else:
            return
        if spotting := self._spotter.feed(np.concatenate(frames)):
            self._confirm(spotting)
        elif self._tape.rose_above_a_din(PHRASE_LENGTH):
            self._confirm_unspotted()

    def _confirm_unspotted(self) -> None:
        """A din deafens the spotter. With no word from it, the recogniser must hear the very phrase, unprompted."""
        began = PHRASE_LENGTH + SMOOTHING
        skimmed = self._engine.skim(np.concatenate(self._tape.last(began + TAIL)))
        if self._wake.command_in(skimmed) is not None:
            self._stood_out = True
            self._begin(began, woken=True)

    def _confirm(self, spotting: Spotting) -> None:
        """The phrase must open what its speaker says, so a voice that was already talking is heard from its start."""
        position = frames_in(spotting.seconds_ago)
        began: int | None = position
        self._stood_out = self._tape.stands_out(position)
        if not self._stood_out:
            began = self._tape.pause_before(position, LONGEST_LEAD_IN if spotting.clear else SPOTTING_ERROR)
        if began is None:
            return
        skimmed = self._engine.skim(np.concatenate(self._tape.last(began + TAIL)), self._wake.text)
        if self._wake.command_in(skimmed, over_talk=self._stood_out, at_least=ROUGHLY_ALIKE) is not None:
            self._begin(began, woken=True)

    def _begin(self, position: int, *, woken: bool) -> None:
        self._woken, self._gate_for = woken, 0
        dictation = self._engine.dictation(self._names(), self._wake.text if woken else "")
        self._utterance = Utterance(self._tape, position, dictation)

    def _has_ended(self, utterance: Utterance) -> bool:
        if utterance.length >= (LONGEST_COMMAND if self._woken else LONGEST_ANSWER):
            return True
        if utterance.quiet_for == TAIL and self._live:
            utterance.transcript()
        if utterance.quiet_for < self._pause:
            return False
        command = self._command_in(utterance)
        if command is None:
            return True
        if not command and utterance.quiet_for == self._pause:
            self.on_prompt()
        return not is_unfinished(command) or utterance.quiet_for >= (THINKING_WAIT if command else COMMAND_WAIT)

    def _command_in(self, utterance: Utterance) -> str | None:
        """Empty for the wake phrase alone, and None if this wasn't meant for us."""
        text = utterance.transcript().text
        if (command := self._wake.command_in(text, over_talk=self._woken and self._stood_out)) is not None:
            return None if is_passing_remark(command) else command
        return None if self._woken or utterance.length >= LONGEST_ANSWER else text or None
