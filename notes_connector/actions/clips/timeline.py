"""Works out what a list of steps leaves of a clip. Each step's times are those of the clip as it is by then."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from notes_connector.actions.action_plans import ClipStep
from notes_connector.core.errors import NotesError

SHORTEST = 0.1  # seconds
SLACK = 0.5  # "ten seconds" of a clip that lasts 9.97
SMALLEST, LARGEST = 0.4, 3.0


@dataclass(frozen=True)
class Stretch:
    at: float  # in the result
    length: float
    source: float = 0.0  # where it starts in its own file


Track = tuple[Stretch, ...]


@dataclass(frozen=True)
class Caption:
    text: str
    track: Track
    colour: str = "white"
    place: str = "bottom"
    scale: float = 1.0


@dataclass(frozen=True)
class Timeline:
    video: Track
    sounds: tuple[tuple[str | None, Track], ...]  # by file; None is the clip's own
    captions: tuple[Caption, ...] = ()

    @property
    def length(self) -> float:
        return sum(stretch.length for stretch in self.video)


def clock(seconds: float) -> str:
    if seconds >= 60:
        return "{}:{:02}".format(*divmod(round(seconds), 60))
    return f"{round(seconds, 1):g} second{'s' * (round(seconds, 1) != 1)}"


def with_step(steps: Sequence[ClipStep], step: ClipStep) -> tuple[ClipStep, ...]:
    """Those that take something back drop the earlier steps, so nothing of them is rendered."""
    if step.kind not in ("back", "reset", "unmute", "unsound"):
        return (*steps, step)
    rules: dict[str, Callable[[int], bool]] = {
        "back": lambda at: at == len(steps) - 1,
        "reset": lambda at: True,
        "unmute": lambda at: steps[at].kind == "mute",
        "unsound": lambda at: steps[at].kind == "sound" and steps[at].text == step.text,
    }
    goes = rules[step.kind]
    if len(kept := tuple(one for at, one in enumerate(steps) if not goes(at))) == len(steps):
        raise NotesError("That clip has no such step to take back.")
    return kept


def lay_out(steps: Sequence[ClipStep], length: float, length_of: Callable[[str], float]) -> tuple[Timeline, list[str]]:
    """With what each step did, in words."""
    whole = (Stretch(0, length),)
    timeline, done = Timeline(whole, ((None, whole),)), []
    for step in steps:
        if step.kind == "sound":
            timeline, words = _with_sound(timeline, step, length_of(step.text))
        elif step.kind in ("caption", "restyle", "uncaption"):
            timeline, words = _with_caption(timeline, step)
        else:
            timeline, words = _with_less(timeline, step)
        done.append(words)
    return timeline, done


def _span(step: ClipStep, length: float, usual_start: float = 0) -> tuple[float, float]:
    if step.half is not None:
        return step.half * length / 2, (step.half + 1) * length / 2
    start = usual_start if step.start is None else step.start + length * (step.start < 0)
    end = step.end if step.end is not None else length if step.lasts is None else min(start + step.lasts, length)
    if start < -SLACK or start > length - SHORTEST or end > length + SLACK:
        asked = clock(end if end > length else abs(step.start or start))
        raise NotesError(f"The clip is only {clock(length)} long, so {asked} is past its end.", "Name an earlier time.")
    if end - start < SHORTEST:
        raise NotesError("That ends before it starts.", "Say the times again.")
    return max(start, 0), min(end, length)


def _during(start: float, end: float, length: float) -> str:
    if start == 0:
        return "all of it" if end == length else f"the first {clock(end)}"
    return f"the last {clock(end - start)}" if end == length else f"{clock(start)} to {clock(end)}"


def _without(track: Track, start: float, end: float, *, closing: bool) -> Track:
    left = []
    for one in track:
        skipped = max(0, end - one.at)
        before = replace(one, length=min(one.length, start - one.at))
        after = Stretch(one.at + skipped - (end - start) * closing, one.length - skipped, one.source + skipped)
        left += [part for part in (before, after) if part.length > 1e-6]
    return tuple(left)


def _with_less(timeline: Timeline, step: ClipStep) -> tuple[Timeline, str]:
    length = timeline.length
    start, end = _span(step, length)
    if step.kind == "mute":
        sounds = tuple((file, _without(track, start, end, closing=False)) for file, track in timeline.sounds)
        return replace(timeline, sounds=sounds), f"muted {_during(start, end, length)}"
    for gap in [(end, float("1e9")), (0, start)] if step.kind == "keep" else [(start, end)]:
        timeline = Timeline(
            _without(timeline.video, *gap, closing=True),
            tuple((file, _without(track, *gap, closing=True)) for file, track in timeline.sounds),
            tuple(replace(one, track=_without(one.track, *gap, closing=True)) for one in timeline.captions),
        )
    if timeline.length < SHORTEST:
        raise NotesError(f"The clip is only {clock(length)} long, so nothing would be left.", "Cut less.")
    return timeline, f"{'kept' if step.kind == 'keep' else 'cut'} {_during(start, end, length)}"


def _with_sound(timeline: Timeline, step: ClipStep, its_length: float) -> tuple[Timeline, str]:
    start, end = _span(step, timeline.length, max(0, timeline.length - its_length) if step.ending else 0)
    track = (Stretch(start, min(its_length, end - start)),)
    words = f"added {PurePosixPath(step.text).name} at {clock(start) if start else 'the start'}"
    return replace(timeline, sounds=(*timeline.sounds, (step.text, track))), words


def _with_caption(timeline: Timeline, step: ClipStep) -> tuple[Timeline, str]:
    length, others = timeline.length, list(timeline.captions)
    if step.kind != "caption" and not others:
        raise NotesError("That clip has no caption yet.", "Add one first, as in: caption it Well done.")
    old = Caption("", (Stretch(0, length),)) if step.kind == "caption" else others.pop()
    if step.kind == "uncaption":
        return replace(timeline, captions=tuple(others)), f"took off “{old.text}”"
    scale = min(max(old.scale * step.scale, SMALLEST), LARGEST)
    if step.scale != 1 and scale == old.scale:
        raise NotesError(f"That caption is as {'big' if step.scale > 1 else 'small'} as it goes.")
    new = Caption(step.text or old.text, old.track, step.colour or old.colour, step.place or old.place, scale)
    if {step.start, step.end, step.lasts, step.half} != {None}:
        start, end = _span(step, length, old.track[0].at if old.track else 0)
        new = replace(new, track=(Stretch(start, end - start),))
    size = "" if step.scale == 1 else "bigger, " if step.scale > 1 else "smaller, "
    shown = _during(new.track[0].at, new.track[-1].at + new.track[-1].length, length) if new.track else "none of it"
    words = f"put “{new.text}” {size}in {new.colour} {'in' if new.place == 'middle' else 'at'} the {new.place}"
    lead = "from" if shown[0].isdigit() else "for"
    return replace(timeline, captions=(*others, new)), words if shown == "all of it" else f"{words}, {lead} {shown}"
