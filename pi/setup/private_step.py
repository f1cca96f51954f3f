"""Which folders and headings are never read aloud, texted or sent to an LLM."""

from collections.abc import Sequence

from notes_connector.core.messages import Role
from notes_connector.text.names import fold
from pi.setup.guide import Guide

_TELLING_WORDS = frozenset({"private", "journal", "journals", "diary", "therapy", "health", "medical", "finances"})


def run(guide: Guide) -> None:
    vault, settings = guide.workspace.vault, guide.settings
    vault.refresh()
    folders = sorted({file.partition("/")[0] for file in vault.stamps() if "/" in file})
    guide.say("Anyone within earshot can ask about your notes, except those that are private.")
    guide.say(f"The vault's folders: {', '.join(folders) or 'none'}.")
    likely = [] if guide.unattended else [name for name in folders if _TELLING_WORDS & set(fold(name).split())]
    chosen = _ask_list(guide, "private.folders", "Private folders", settings.private_folders or likely)
    headings = _ask_list(guide, "private.headings", "Headings that are private in any note", settings.private_headings)
    guide.save({"private_folders": chosen or None, "private_headings": headings or None})
    vault = guide.workspace.vault
    for name in vault.unmatched_private_folders():
        guide.warn(f'Nothing in the vault is called "{name}" yet. Check its spelling.')
    room, files = guide.workspace.view(Role.ROOM), vault.stamps()
    hidden = sum(not room.can_see(file) for file in files)
    guide.say(f"The room can't hear {hidden:,} of {len(files):,} notes. `private: true` or #private hides any other.")


def _ask_list(guide: Guide, key: str, question: str, present: Sequence[str]) -> list[str]:
    shown = ", ".join(present) or "none"
    answer = guide.ask(key, f'{question}, with commas between, or "none"', shown)
    if answer == shown:
        return list(present)  # a name may have a comma of its own
    return [name.strip() for name in answer.split(",") if name.strip().lower() not in {"", "none"}]
