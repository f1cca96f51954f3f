"""Carries out an import. A note that can't take its values is left alone, and the others still get theirs."""

from notes_connector.core.errors import NotesError, Unplaceable
from notes_connector.core.messages import Status
from notes_connector.core.plans import Filling, ImportPlan
from notes_connector.core.rights import Permission
from notes_connector.markdown.properties import LIST_KEYS, property_key, set_property
from notes_connector.pipeline.checker import Checker
from notes_connector.pipeline.reports import Report
from notes_connector.vault.turn import Turn
from notes_connector.vault.vault import Vault
from notes_connector.vault.writer.draft import Draft

MOST_REFUSALS_TOLD = 10


def fill_notes(plan: ImportPlan, draft: Draft, turn: Turn, vault: Vault, checker: Checker) -> Report:
    if Permission.PRIVATE not in turn.rights:
        raise NotesError("That isn't allowed from here.", "Run `inmynotes import` at the terminal.")
    started, completed, refusals = 0, 0, []
    for filling in plan.people:
        try:
            file = vault.note_file(filling.file) if filling.file else checker.locate(filling, turn).file
            if (before := draft.read(file)) is None:
                blank = vault.starting_text(file, person=True, now=turn.command.sent_at)
                draft.write(file, _filled(blank, filling, is_new=True))
                started += 1
            elif (after := _filled(before, filling, is_new=False)) != before:
                draft.write(file, after)
                completed += 1
        except Unplaceable as refusal:
            refusals.append(f" {filling.person or filling.file} was left out: {refusal}")
    if len(refusals) > MOST_REFUSALS_TOLD:
        refusals[MOST_REFUSALS_TOLD:] = [f" So were {len(refusals) - MOST_REFUSALS_TOLD:,} more."]
    text = f"Imported {plan.source}: started {started:,} {'note' if started == 1 else 'notes'}"
    status = Status.SAVED if started or completed else Status.DUPLICATE
    return Report(status, f"{text} and completed {completed:,}.{''.join(refusals)}")


def _filled(text: str, filling: Filling, *, is_new: bool) -> str:
    for key, values in filling.values.items():
        for number, value in enumerate(values):
            replaces_placeholder = is_new and number == 0 and property_key(key) not in LIST_KEYS
            text = set_property(text, key, value, also=not replaces_placeholder).text
    return text
