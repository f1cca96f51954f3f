"""Sums up a command's edits in one short reply."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Reply, Source, Status

MOST_SOURCES = 5
LONGEST_QUOTE = 160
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
    for (before, after), alike in groupby(reports, key=lambda report: (report.before, report.after)):
        items = [quoted(report.item) for report in alike if report.item]
        sentences.append(f"{before}{listed(items)}{after}")
    return Reply(
        status=min((report.status for report in reports), key=_STRONGEST_FIRST.index),
        text=" ".join(sentences),
        sources=tuple(report.source for report in reports if report.source)[:MOST_SOURCES],
    )


def quoted(item: str) -> str:
    words = " ".join(item.split())
    return f"“{words if len(words) <= LONGEST_QUOTE else words[:LONGEST_QUOTE].rstrip() + '…'}”"
