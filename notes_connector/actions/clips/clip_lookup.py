"""Finds the clip and the sounds that a plan names. It asks rather than edit the wrong one."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import PurePosixPath

from notes_connector.actions.action_plans import ClipPlan
from notes_connector.actions.clips.embeds import (
    LATEST,
    SOUNDS,
    VIDEOS,
    Recording,
    name_key,
    recordings,
    renders,
    sent_files,
)
from notes_connector.actions.open_request import Missing, Need
from notes_connector.actions.request import NotFound, Request, changed, choice
from notes_connector.actions.titles import fitting
from notes_connector.core.descriptions import listed
from notes_connector.core.errors import NotesError

MOST_CHOICES = 3


def complete(plan: ClipPlan, request: Request) -> ClipPlan:
    """With files in place of words. Nothing else in a plan can reach a file that its sender may not use."""
    clips = recordings(VIDEOS, request)
    render = renders(request).get(name_key(plan.clip))
    name = (
        render.original if render and not any(name_key(one.file) == name_key(plan.clip) for one in clips) else plan.clip
    )
    found = _unnamed(name, clips, request) if name in ("", LATEST) else _named(name, clips)
    if not found[0]:
        what = "a video" if name in ("", LATEST) else f"a video of “{name}”"
        raise NotFound(f"I can't find {what} that you can edit from here.", "Send one, or put one in a note.")
    plan = changed(plan, clip=_the_one(*found, request, lambda file: changed(plan, clip=file)))
    for at, step in enumerate(plan.steps):
        if step.kind == "caption" and not step.text:
            raise NotesError("You didn't say what the caption should say.", "Try: caption it Well done.")
        if step.kind in ("sound", "unsound"):
            plan = _with_sound(plan, at, request)
    return plan


def _with_sound(plan: ClipPlan, at: int, request: Request) -> ClipPlan:
    def using(file: str) -> ClipPlan:
        step = plan.steps[at].model_copy(update={"text": file})
        return changed(plan, steps=(*plan.steps[:at], step, *plan.steps[at + 1 :]))

    name = plan.steps[at].text
    sounds, sure = _named(name, recordings(SOUNDS, request))
    if not sounds:
        what = f"a sound called “{name}”" if name else "any sound"
        raise NotFound(f"I can't find {what} in your notes.", "Put an audio file of that name in the vault.")
    return using(_the_one(sounds, sure and bool(name), request, using))


def _named(name: str, among: list[Recording]) -> tuple[list[Recording], bool]:
    """By its path, its file's name, or the words around it, and whether every word fits."""
    if "/" in name and (exact := [one for one in among if one.file == name.removeprefix("./")]):
        return exact, True
    if PurePosixPath(name).suffix.lower() in VIDEOS | SOUNDS:
        return [one for one in among if name_key(one.file) == name_key(name)], True
    return fitting(name, among, lambda one: one.words)


def _unnamed(name: str, clips: list[Recording], request: Request) -> tuple[list[Recording], bool]:
    """ "It" is the clip of this conversation, or else the last one sent."""
    by_file = {clip.file: clip for clip in clips}
    known = chain(() if name == LATEST else _in_conversation(request), sent_files(request))
    if file := next((file for file in known if file in by_file), None):
        return [by_file[file]], True
    return (_newest_first(clips, request)[:1] if name == LATEST else clips), True


def _in_conversation(request: Request) -> Iterator[str]:
    for entry in request.turn.recent:
        yield from entry.files
        yield from (plan.get("clip", "") for plan in (entry.reply.plans if entry.reply else ()))


def _newest_first(among: list[Recording], request: Request) -> list[Recording]:
    return sorted(among, key=lambda one: -(request.workspace.vault.root / one.file).stat().st_mtime)


def _the_one(found: list[Recording], sure: bool, request: Request, using: Callable[[str], ClipPlan]) -> str:
    if sure and len(found) == 1:
        return found[0].file
    # "./" marks a file that has been chosen, as a bare name may fit several folders.
    choices = [choice(one.label, using(f"./{one.file}")) for one in _newest_first(found, request)[:MOST_CHOICES]]
    raise Missing(Need.CHOICE, f"Do you mean {listed([one.label for one in choices], 'or')}?", choices)
