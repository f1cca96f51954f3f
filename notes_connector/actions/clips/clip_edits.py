"""Renders a clip's result, off the write lock, and then shows it beside the original."""

import os
import re
import shutil
import threading
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from notes_connector.actions.action_plans import RENDERS, ClipPlan, ClipStep, Edit
from notes_connector.actions.clips.embeds import (
    LINK,
    SOUNDS,
    VIDEOS,
    Recording,
    Render,
    name_key,
    notes_with_media,
    recordings,
    renders,
)
from notes_connector.actions.clips.progress import progress_for
from notes_connector.actions.clips.timeline import Timeline, clock, lay_out, with_step
from notes_connector.actions.open_request import Missing, Need
from notes_connector.actions.request import NotFound, Request, changed, choice
from notes_connector.core.descriptions import listed, note_name
from notes_connector.core.errors import NotesError
from notes_connector.core.files import sync_folder
from notes_connector.core.messages import Reply, Status
from notes_connector.core.rights import Permission
from notes_connector.markdown.bullets import add_bullet
from notes_connector.markdown.inert import item_key
from notes_connector.markdown.lines import Lines
from notes_connector.markdown.outline import parse
from notes_connector.text.names import folder_of, join
from notes_connector.vault.confinement import valid_name
from notes_connector.vault.writer.draft import Draft

USUAL_SECONDS = 10
_one_at_a_time = threading.Lock()  # a render takes every core, and much of a Pi's memory


def carry_out(plan: ClipPlan, request: Request) -> Reply | Edit:
    from notes_connector.actions.clips.captions import drawable
    from notes_connector.actions.clips.renderer import length_of

    root, settings = request.workspace.vault.root, request.workspace.settings.clips
    clip = next((one for one in recordings(VIDEOS, request) if one.file == plan.clip), None)
    if clip is None:
        raise NotFound("That video is no longer there.")
    length = length_of(root / clip.file, video=True)
    if length > settings.longest_minutes * 60:
        remedy = "Shorten it in another program, or raise clips.longest_minutes in config.toml."
        raise NotesError(f"{clip.name} lasts {clock(length)}, over the limit of {settings.longest_minutes}:00.", remedy)
    _require_clear(plan, clip, length)
    steps = clip.edited.steps if clip.edited else ()
    for step in plan.steps:
        steps = with_step(steps, step)
    _require_sounds(steps, request)
    timeline, done = lay_out(steps, length, lambda file: length_of(root / file))
    left_out = any(drawable(one.text, settings.font) != one.text for one in timeline.captions)
    news = [words for step, words in zip(steps, done, strict=True) if any(step is new for new in plan.steps)]
    text = (
        f"{clip.name}: {listed(news, 'and then') or 'took that back'}.{' I left out what the font lacks.' * left_out}"
    )
    if request.turn.command.dry_run:
        return Reply(status=Status.IGNORED, text=f"A dry run renders nothing. {text}")
    result = _rendered(clip, steps, timeline, request) if steps else None
    return lambda draft: _show(draft, clip, result, f"{text} It is {clock(timeline.length)} long", request)


def _require_clear(plan: ClipPlan, clip: Recording, length: float) -> None:
    at = next((at for at, step in enumerate(plan.steps) if step.kind == "trim"), None)
    if plan.steps and at is None:
        return
    seconds = (at is not None and plan.steps[at].lasts) or min(USUAL_SECONDS, max(1, length // 2))
    offers = {
        f"Keep the first {clock(seconds)}": ClipStep(kind="keep", end=seconds),
        f"Cut the last {clock(seconds)}": ClipStep(kind="cut", start=-seconds),
    }
    offers |= (
        {"Mute it": ClipStep(kind="mute")}
        if at is None
        else {f"Cut the first {clock(seconds)}": ClipStep(kind="cut", end=seconds)}
    )
    before, after = ((), ()) if at is None else (plan.steps[:at], plan.steps[at + 1 :])
    choices = [
        choice(label, changed(plan, clip=f"./{clip.file}", steps=(*before, step, *after)))
        for label, step in offers.items()
    ]
    hint = " You can also say what to caption it, or which sound to add." * (at is None)
    raise Missing(
        Need.CHOICE,
        f"What shall I do with {clip.name}: {listed([one.lower() for one in offers], 'or')}?{hint}",
        choices,
    )


def _require_sounds(steps: tuple[ClipStep, ...], request: Request) -> None:
    """An earlier step's too, as its file may since have gone or been made private."""
    wanted = {step.text for step in steps if step.kind == "sound"}
    if wanted and not wanted <= {one.file for one in recordings(SOUNDS, request)}:
        raise NotesError(
            "A sound in that clip can't be found from here.", "Put it back, or start again from the original."
        )


def _rendered(clip: Recording, steps: tuple[ClipStep, ...], timeline: Timeline, request: Request) -> str:
    """The result's file, beside the original's, so that a private folder holds both."""
    from notes_connector.actions.clips.renderer import render

    workspace, command = request.workspace, request.turn.command
    root, store = workspace.vault.root, workspace.journal.store(RENDERS)
    recipe: dict[str, Any] = {"original": clip.name, "original_size": (root / clip.file).stat().st_size, "steps": steps}
    # Both are named by the command, so its next attempt after a crash clears them away.
    scratch = workspace.home.cache_folder(root) / "clips" / f"{command.id}.mp4"
    staged = (root / clip.file).with_name(f".inmynotes-clip-{command.id}.tmp")
    with _one_at_a_time:
        try:
            made = renders(request)
            for one in made.values():
                if all(getattr(one, name) == value for name, value in recipe.items()) and _is_beside(one, clip, root):
                    return one.file
            scratch.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with progress_for(clip.name, request) as show:
                render(root / clip.file, timeline, root, scratch, workspace.settings.clips.font, show)
            _copy(scratch, staged)
            stem = valid_name(PurePosixPath(clip.file).stem)[:80]
            files = (join(folder_of(clip.file), f"{stem} edit {number}.mp4") for number in count(1))
            file = next(file for file in files if name_key(file) not in made and not os.path.lexists(root / file))
            path = workspace.vault.writable(file, "attachment")
            store.put(name_key(file), Render(file=file, command=command.id, **recipe).model_dump(mode="json"))
            staged.rename(path)
            sync_folder(path.parent)
            return file
        except OSError as error:
            cause = f"Can't save the edited clip: {error.strerror or error}."
            raise NotesError(cause, "Check that the disk has room and can be written, and ask again.") from error
        finally:
            for leftover in (scratch, staged):
                with suppress(OSError):
                    leftover.unlink()


def _is_beside(render: Render, clip: Recording, root: Path) -> bool:
    return folder_of(render.file) == folder_of(clip.file) and (root / render.file).is_file()


def _copy(source: Path, target: Path) -> None:
    shutil.copyfile(source, target)
    with target.open("rb+") as written:
        os.fsync(written.fileno())


def _show(draft: Draft, clip: Recording, result: str | None, text: str, request: Request) -> Reply:
    """The new result takes the place of the one before, which undo puts back."""
    note = clip.note or request.workspace.vault.inbox_file
    if clip.note is None:
        edit = add_bullet(draft.read(note) or "", (), clip.name, links={clip.name: clip.file})
        rows = Lines(edit.text)
        link = re.sub(r"!?\[\[.*\]\]", lambda _: f"![[{clip.file}]]", rows.rows[edit.line - 1])
        if draft.read(note) is None:
            draft.write(note, "")
        draft.write(note, edit.text.replace(rows.rows[edit.line - 1], link))
    lines = Lines(whole := draft.read(note) or "")
    showing = [n for n, row in enumerate(lines.rows) if name_key(clip.file) in map(name_key, LINK.finditer(row))]
    if (number := next((n for n in showing if lines.rows[n] == clip.row), next(iter(showing), None))) is None:
        return Reply(status=Status.ERROR, text=f"{note_name(note)} no longer shows {clip.name}. Ask again.")
    row, start = _beside(lines.rows[number], clip, result, request), lines.starts[number]
    draft.write(note, whole := whole[:start] + row + whole[start + len(lines.rows[number]) :])
    if Permission.EDIT_OTHERS not in request.turn.rights:  # the line stays theirs
        bullets = (bullet for section in parse(whole).sections for bullet in section.bullets)
        draft.added += [(note, item_key(bullet.text)) for bullet in bullets if bullet.line == number + 1]
    saved = f", as {PurePosixPath(result).name} in {note_name(note)}." if result else ", as it first was."
    source = request.turn.view.source(note, clip.location, number + 1, f"![[{result or clip.file}]]")
    return Reply(status=Status.SAVED, text=text + saved, sources=(source,), clip=result)


def _beside(row: str, clip: Recording, result: str | None, request: Request) -> str:
    earlier = {key for key, one in renders(request).items() if name_key(one.original) == name_key(clip.file)}
    for link in reversed([link for link in LINK.finditer(row) if name_key(link) in earlier]):
        row = row[: link.start()].removesuffix(" ") + row[link.end() :]
    end = next(link.end() for link in LINK.finditer(row) if name_key(link) == name_key(clip.file))
    # Its name alone will do, as no other result has it, and a folder's name may hold what a link can't.
    return f"{row[:end]} ![[{PurePosixPath(result).name}]]{row[end:]}" if result else row


def drop_undone(request: Request) -> None:
    """Deletes the results of edits that were undone, unless a note links to them."""
    workspace = request.workspace
    entries = {key: (one, workspace.journal.entry(one.command)) for key, one in renders(request).items()}
    if undone := {key: one for key, (one, entry) in entries.items() if entry and entry.undone}:
        workspace.vault.refresh()
        for key in undone.keys() - set().union(*notes_with_media(workspace.vault).values()):
            with suppress(OSError, NotesError):
                workspace.vault.writable(undone[key].file, "attachment").unlink(missing_ok=True)
                workspace.journal.store(RENDERS).delete(key)
