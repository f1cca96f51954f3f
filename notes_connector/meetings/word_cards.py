"""Cards made from a meeting's words alone. Nothing here can read the vault, so a guest may see them."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from notes_connector.actions.action_plans import EventAddPlan, ReminderAddPlan
from notes_connector.config.settings import Settings
from notes_connector.core.plans import InboxPlan, Plan
from notes_connector.core.regexes import regex
from notes_connector.meetings import gist, spotter
from notes_connector.meetings.highlights import is_plain
from notes_connector.meetings.spotter import Spot
from notes_connector.recall.index.terms import terms_of
from notes_connector.text.when.days import ImpossibleWhen
from notes_connector.text.when.moments import When, read_when
from notes_connector.text.when.spoken_times import spell

Fields = dict[str, Any]  # of a Card

_PERSONAL = regex(r"(?i)\b(?:(?P<own>(?-i:I)(?! (?:think|guess|mean|know|suppose)\b)|me|my)|we|us|you|he|she|they)\b")


@dataclass(frozen=True)
class Remark:
    """A spotted sentence."""

    text: str
    at: datetime  # in the owner's time zone
    speaker: str | None = None

    @cached_property
    def gist(self) -> str:
        return spotter.read(self.text).gist

    @property
    def whole(self) -> str:
        return gist.titled(gist.without_leading("fillers", self.text))

    @property
    def is_asked(self) -> bool:
        return gist.opens_with("asking", self.whole) and self.text.endswith("?")

    def signed(self, part: str) -> str:
        """Names the speaker, if the part says "I" or follows their "I'll"."""
        before = self.text[: max(self.text.lower().find(part.lower()), 0)]
        pronouns = [*list(_PERSONAL.finditer(before))[-1:], *_PERSONAL.finditer(part)]
        return f"{self.speaker}: {part}" if self.speaker and any(found["own"] for found in pronouns) else part


class WordCards:
    def __init__(self, settings: Settings) -> None:
        self._date_order = settings.date_order

    def make(self, kind: Spot, remark: Remark) -> Fields | None:
        """None if the sentence lacks what such a card needs."""
        match kind:
            case Spot.FACT if not remark.is_asked:
                return _for_the_inbox(remark.signed(remark.whole))
            case Spot.IMAGE if remark.gist:
                return {"text": f"Make a picture of {remark.gist}", "request": f"Generate an image of {remark.gist}"}
            case Spot.MAIL if gist.mentions("mailing", remark.text):
                return self._task("", remark)
            case Spot.EVENT:
                return self._event(remark.gist, remark)
            case Spot.TASK:
                return self._task(remark.gist if is_plain(remark.text) else "", remark)  # vague words stay whole
        return None

    def _event(self, name: str, remark: Remark) -> Fields | None:
        when = self._when(remark.text, remark)
        if when is None or when.vague:
            line = remark.signed(remark.whole)
            return doing(f"For the inbox, as its day is unclear: {line}", InboxPlan(item=line))
        if when.day is None or when.day < remark.at.date():
            return None
        if (named := self._when(name, remark)) and named.day:
            name = named.rest
        title = gist.titled(name).removesuffix("'s") or _what_happens(when.rest)
        plan = EventAddPlan(title=title, day=when.day, at=when.at, minutes=when.minutes)
        return doing(f"{title}, on {spell(when.day, when.at)}", plan)

    def _task(self, job: str, remark: Remark) -> Fields:
        job = gist.without_leading("before_a_job", job) if _stands_alone(job) else remark.whole
        when, signed = self._when(job, remark), remark.signed(gist.titled(job))
        if when is None or when.day is None or when.day < remark.at.date() or not when.rest:
            return _for_the_inbox(signed) | {"kind": Spot.TASK}
        task = signed.removesuffix(gist.titled(job)) + gist.titled(gist.without_trailing("before_a_day", when.rest))
        plan = ReminderAddPlan(task=task, day=when.day, at=when.at)
        return doing(f"{task}, by {spell(when.day, when.at)}", plan) | {"kind": Spot.TASK}

    def _when(self, text: str, remark: Remark) -> When | None:
        """None for a day that doesn't exist, such as a Monday the 12th when the 12th is a Tuesday."""
        try:
            return read_when(text, remark.at, self._date_order)
        except ImpossibleWhen:
            return None


def doing(text: str, *plans: Plan) -> Fields:
    return {"text": text, "plans": tuple(plan.to_json() for plan in plans)}


def _for_the_inbox(line: str) -> Fields:
    return doing(line, InboxPlan(item=line))


def _what_happens(untimed: str) -> str:
    """For an event with no name: "The boiler gets serviced". But "shall we say" is only a meeting."""
    is_telling = any(not gist.opens_with("arranging", word) for word in terms_of(untimed).values())
    return gist.titled(gist.without_leading("fillers", untimed)) if is_telling else "Meeting"


def _stands_alone(job: str) -> bool:
    """ "Print them" and "order more by Friday" don't; "order more paper" does."""
    words = job.split()
    return len(words) > 1 and not any(_opens_with_a_stand_in(words[start:]) for start in range(1, 5))


def _opens_with_a_stand_in(words: list[str]) -> bool:
    text, rest = " ".join(words), " ".join(words[1:])
    lacks_a_noun = not rest or gist.opens_with("after_a_job", rest)
    return gist.opens_with("stand_ins", text) or (gist.opens_with("pointers", text) and lacks_a_noun)
