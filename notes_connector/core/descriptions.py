"""Small pieces of natural phrasing that replies share."""

from collections.abc import Sequence
from datetime import date
from pathlib import PurePosixPath

from notes_connector.core.plans import InboxPlan, MemoryPlan, MovePlan, Plan


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def note_name(file: str) -> str:
    return PurePosixPath(file).stem


def under(location: Sequence[str]) -> str:
    """The last two headings are enough to tell a slip, and short enough to say."""
    return f" under {' > '.join(location[-2:])}" if location else ""


def spelled(value: str) -> str:
    """An ISO date with its month in words, so that 03/04 read the wrong way round is noticed."""
    try:
        day = date.fromisoformat(value)
    except ValueError:
        return value
    return f"{day.day} {day:%B %Y}" if day.isoformat() == value else value


def describe(plan: Plan) -> str:
    """The fact in a plan, worded to stand alone in the inbox. Empty if it holds none."""
    if isinstance(plan, InboxPlan):
        return plan.item
    if not isinstance(plan, MemoryPlan | MovePlan):
        return ""
    place, item = (plan.to, plan.becomes or plan.item) if isinstance(plan, MovePlan) else (plan, plan.item)
    whose = place.person or plan.person or note_name(place.file or plan.file or "")
    where = [whose, *place.location, *filter(None, [getattr(plan, "property", None)])]
    return f"{' > '.join(where)}: {item}"
