"""Turns frames into commands: where somebody starts to speak, it seeks the wake phrase and hears the rest."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from notes_connector.core.messages import Command, Reply, Status
from pi.hearing.audio import FRAME, RATE, Samples, frames_in
from pi.hearing.continuations import as_one_message, goes_on, is_same_voice, may_go_on
from pi.hearing.engines.protocols import Engine, Wake
from pi.hearing.known_names import Names
from pi.hearing.openings import Opening, Openings
from pi.hearing.tape import Tape
from pi.hearing.transcripts import WakePhrase, as_meant, is_passing_remark, is_unfinished
from pi.hearing.utterance import TAIL, Utterance

LEAD_IN_SECONDS = 1.2  # room for "hey Google"
SYLLABLE_SECONDS = 0.3
LONGEST_OPENING_SECONDS = 4
RUN_OUT = frames_in(0.9)
SPEECH_BEGINS_AFTER = frames_in(0.12)
ANSWER_WAIT_SECONDS = 8
COMMAND_WAIT = frames_in(6)  # after the wake phrase alone
THINKING_WAIT = frames_in(2.5)
SEQUEL_WAIT = frames_in(2.2)  # from the end of a statement
VOICE_KNOWN_AFTER = frames_in(2.2)
LONGEST_COMMAND = frames_in(19)
FEW_WORDS = 2


@dataclass(frozen=True)
class Heard:
    text: str  # the command; empty if the wake phrase was sure and nothing after it was made out
    transcript: str  # all that was said, as it was recognised
    sure: bool
    samples: Samples = field(repr=False, compare=False)
    is_longer: bool = False  # the one before, with a further sentence

    def command(self, **fields: Any) -> Command:
        return Command(text=self.text, spoken=True, heard=self.transcript, doubtful=not self.sure, **fields)

    @property
    def apology(self) -> Reply | None:
        """The reply, where there is no command to give one."""
        text = "Sorry, I didn't catch that. What was it?"
        return None if self.text else Reply(status=Status.QUESTION, text=text, heard=self.transcript)


class Listener:
    """Hears one stream. A live one starts to transcribe as soon as the speaker seems to have stopped."""

    def __init__(
        self,
        engine: Engine,
        phrase: WakePhrase,
        names: Callable[[], Names],
        *,
        pause_seconds: float,
        live: bool = False,
    ) -> None:
        self.on_prompt: Callable[[], None] = lambda: None  # called when the wake phrase came alone
        self.on_stage: Callable[[str], None] = lambda _: None  # as an opening passes "gate", "spotter", "confirmation"
        self._engine = engine
        self._phrase = phrase
        self._names = names
        self._pause = frames_in(pause_seconds)
        self._live = live
        self._waker = engine.waker(phrase)
        self.reset()

    @property
    def is_attending(self) -> bool:
        """Whether it is taking down a command, or waiting for words that need no wake phrase."""
        return self._utterance is not None or self._open_for > 0 or self._statement is not None

    def reset(self) -> None:
        """Forget all that was heard, as after a gap in the stream."""
        seconds = min(LONGEST_OPENING_SECONDS, LEAD_IN_SECONDS + SYLLABLE_SECONDS * max(3, self._phrase.syllables))
        self._tape = Tape()
        self._openings = Openings(self._tape, frames_in(seconds))
        self._utterance: Utterance | None = None
        self._wake: Wake | None = None
        self._statement: tuple[Heard, Utterance] | None = None  # one that may yet go on
        self._aside: Heard | None = None  # what followed it, and didn't
        self._open_for = self._follow_for = 0

    def expect_speech(self, seconds: float = ANSWER_WAIT_SECONDS) -> None:
        """Take what is said next without the wake phrase, if it begins in time."""
        self._open_for = frames_in(seconds)
        self.stop_following()

    def stop_following(self) -> None:
        self._statement = None

    def hear(self, frames: Iterable[Samples]) -> Iterator[Heard]:
        """The commands in a stream that ends, such as a recording. Each is given once, when it is whole."""
        held = None
        for frame in chain(frames, [np.zeros(FRAME, np.int16)] * RUN_OUT, [None]):
            heard = self.finish() if frame is None else self.feed(frame)
            if held and heard and not heard.is_longer:
                yield held
            if (held := heard or held) and (frame is None or self._statement is None):
                yield replace(held, is_longer=False)
                held = None
                if self._open_for and self._aside:  # a recording doesn't wait for the question before it answers
                    self._open_for = 0
                    yield self._aside

    def feed(self, frame: Samples) -> Heard | None:
        self._tape.add(frame)
        self._open_for, self._follow_for = max(0, self._open_for - 1), max(0, self._follow_for - 1)
        if self._utterance:
            self._utterance.add(frame)
        is_ours = self._utterance and not self._statement and (self._wake is None or self._wake.sure)
        if (opening := self._openings.follow()) and not is_ours:
            self._examine(opening)
        if self._utterance:
            return self.finish() if self._has_ended(self._utterance) else None
        if not self._follow_for:
            self._statement = None
        is_expected = self._open_for or (self._statement and self._statement[1].is_speaking())
        if is_expected and self._tape.voiced_for >= SPEECH_BEGINS_AFTER:
            self._begin(min(self._tape.voiced_for, TAIL), None)
        return None

    def finish(self) -> Heard | None:
        """End the utterance under way, and give its command if it holds one."""
        utterance, statement, self._utterance, self._statement = self._utterance, self._statement, None, None
        self._aside = None
        if utterance is None or (statement and not is_same_voice(statement[1].samples, utterance.samples)):
            return None
        if (text := self._command_in(utterance)) is None:
            return None
        if self._wake and not self._wake.sure and len(text.split()) <= FEW_WORDS:
            return None  # told to expect the phrase, Whisper hears it in "and may not say"
        transcript = utterance.transcript()
        if self._wake and not (self._wake.sure or transcript.sure) and self._phrase.is_echoed_in(text):
            return None
        heard = Heard(as_meant(text), transcript.text, transcript.sure, utterance.samples)
        if statement and text == transcript.text:
            if not goes_on(statement[0].text, text, self._names()):
                self._aside = heard
                return None
            heard = _joined(statement[0], heard)
        self._open_for = 0
        self._openings.clear()
        if may_go_on(heard.text):
            self._statement, self._follow_for = (heard, utterance), max(1, SEQUEL_WAIT - utterance.quiet_for)
        return heard

    def _examine(self, opening: Opening) -> None:
        began = self._tape.count - opening.start
        samples = np.concatenate(self._tape.last(began + TAIL))
        self.on_stage("gate")
        if not self._waker.spots(samples):
            return
        self.on_stage("spotter")
        wake = self._waker.confirm(samples, over_talk=opening.over_talk)
        if wake and (wake.sure or not (self._utterance and self._wake)):
            self.on_stage("confirmation")
            self._statement = None
            self._begin(began, wake)

    def _begin(self, position: int, wake: Wake | None) -> None:
        self._wake, self._has_prompted = wake, False
        self._utterance = Utterance(self._tape, position, self._engine.dictation(self._names(), wake))

    def _has_ended(self, utterance: Utterance) -> bool:
        if utterance.length >= LONGEST_COMMAND:
            return True
        if self._statement and utterance.length == VOICE_KNOWN_AFTER:
            return not is_same_voice(self._statement[1].samples, utterance.samples)
        if utterance.quiet_for >= TAIL and self._live:
            utterance.transcript()
        if utterance.quiet_for < self._pause:
            return False
        command = self._command_in(utterance)
        if command is None or (not command and len(utterance.samples) > LONGEST_OPENING_SECONDS * RATE):
            return True
        if not command and not self._has_prompted and self._wake and self._wake.sure:
            self._has_prompted = True
            self.on_prompt()
        return not is_unfinished(command) or utterance.quiet_for >= (THINKING_WAIT if command else COMMAND_WAIT)

    def _command_in(self, utterance: Utterance) -> str | None:
        """Empty for the wake phrase alone, and None if this wasn't meant for us."""
        transcript = utterance.transcript()
        command = transcript.command if self._wake else self._phrase.command_in(transcript.text)
        if command is not None:
            return None if self._phrase.is_everyday and is_passing_remark(command) else command
        return None if self._wake or utterance.length >= LONGEST_COMMAND else transcript.text or None


def _joined(first: Heard, second: Heard) -> Heard:
    texts = (as_one_message(first.text, second.text), as_one_message(first.transcript, second.transcript))
    return Heard(*texts, first.sure and second.sure, np.concatenate([first.samples, second.samples]), is_longer=True)
