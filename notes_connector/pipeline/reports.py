"""Sums up a command's edits in one short reply."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Reply, Source, Status
from notes_connector.core.regexes import regex
from notes_connector.core.rights import Permission
from notes_connector.vault.turn import Turn
from notes_connector.vault.vault import Vault

MOST_SOURCES = 5
LONGEST_QUOTE = 160
_NEW_NOTE = regex(r"^Started a note .*\. (?=Added $)")
_CLOSED = "Most notes are closed from here until the owner has checked the private folders."
_STRONGEST_FIRST = (Status.SAVED, Status.REMOVED, Status.INBOX, Status.UNDONE, Status.DUPLICATE, Status.UNKNOWN)


@dataclass(frozen=True)
class Report:
    """What one edit did. Neighbours with the same words around their items share a sentence."""

    status: Status
    before: str
    item: str = ""
    after: str = ""
    source: Source | None = None
    private: bool = False  # it touched a private place


def sum_up(reports: Sequence[Report]) -> Reply:
    sentences = []
    for _, group in groupby(reports, key=lambda report: (_NEW_NOTE.sub("", report.before), report.after)):
        alike = list(group)
        items = [quoted(report.item) for report in alike if report.item]
        sentences.append(f"{alike[0].before}{listed(items)}{alike[0].after}")
    return Reply(
        status=min((report.status for report in reports), key=_STRONGEST_FIRST.index),
        text=" ".join(sentences),
        sources=tuple(report.source for report in reports if report.source)[:MOST_SOURCES],
    )


def quoted(item: str) -> str:
    words = " ".join(item.split())
    return f"“{words if len(words) <= LONGEST_QUOTE else words[:LONGEST_QUOTE].rstrip() + '…'}”"


def with_caveats(reply: Reply, turn: Turn, vault: Vault) -> Reply:
    """That the notes don't say is untrue of a note that couldn't be read, or that is closed for now."""
    if said := unreadable_notes(turn, vault):
        return reply.model_copy(update={"text": said if reply.status is Status.UNKNOWN else f"{reply.text} {said}"})
    if (
        (reply.status is Status.UNKNOWN or not reply.sources)
        and vault.privacy_faults
        and Permission.PRIVATE not in turn.rights
    ):
        return reply.model_copy(update={"text": f"{reply.text} {_CLOSED}"})
    if reply.status is Status.UNKNOWN and Permission.ASK_ALL not in turn.rights:
        return reply.model_copy(update={"text": f"{reply.text} Not everything in them is shared with you."})
    return reply


def unreadable_notes(turn: Turn, vault: Vault) -> str:
    """What is wrong with each note that the command names and that can't be read."""
    named = [plan.get(key) for plan in turn.command.plans if isinstance(plan, dict) for key in ("person", "file")]
    words = " ".join([turn.command.text, *(name for name in named if isinstance(name, str))])
    return " ".join(f"I can't read {file}. {why}" for file, why in vault.unreadable_among(words, turn.rights))
