"""Turns a spotted sentence into a card, using only what one follower may see."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from notes_connector.actions.action_plans import EventAddPlan, MailDraftPlan, ReminderAddPlan
from notes_connector.core.descriptions import describe
from notes_connector.core.messages import Status
from notes_connector.core.plans import ActionPlan, Ask, InboxPlan, MemoryPlan, Plan, RetrievalPlan
from notes_connector.core.rights import Permission
from notes_connector.meetings import gist, spotter
from notes_connector.meetings.mentions import naming_whom, recipient_in, spoken_of
from notes_connector.meetings.spotter import Spot
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.recall.index.terms import terms_of
from notes_connector.text.when.days import ImpossibleWhen
from notes_connector.text.when.moments import When, read_when
from notes_connector.text.when.spoken_times import spell
from notes_connector.vault.turn import Turn

Fields = dict[str, Any]  # of a Card


class CardMaker:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._settings = pipeline.workspace.settings

    def make(self, kind: Spot, turn: Turn) -> Fields | None:
        """None if the sentence lacks what such a card needs. The turn's command holds the sentence, and isn't run."""
        about = spotter.read(turn.command.text).gist
        is_asked = gist.opens_with("asking", _whole(turn)) and turn.command.text.endswith("?")
        if is_asked and kind in (Spot.FACT, Spot.TASK) and (answer := self._answer("", turn)):
            return answer | {"kind": Spot.QUESTION}
        match kind:
            case Spot.FACT if not is_asked:
                return self._fact(about, turn)
            case Spot.QUESTION:
                return self._answer(about, turn)
            case Spot.IMAGE if about:
                return {"text": f"Make a picture of {about}", "request": f"Generate an image of {about}"}
            case Spot.MAIL:
                return self._mail(about, turn)
            case Spot.EVENT:
                return self._event(about, turn)
            case Spot.TASK:
                return self._task(about, turn)
        return None

    def _fact(self, statement: str, turn: Turn) -> Fields | None:
        statement = statement if spoken_of(statement, turn.view) else _whole(turn)
        if not (people := spoken_of(statement, turn.view)):
            return None
        proposal = self._pipeline.planning.offline.propose(_saying(statement, turn))
        if proposal.reply and proposal.reply.status is Status.DUPLICATE:
            return None
        files = {person.file for person in people}
        plans: list[Plan] = [plan for plan in proposal.plans if isinstance(plan, MemoryPlan) and plan.file in files]
        plans = plans or [MemoryPlan(person=people[0].name, file=people[0].file, item=_whole(turn))]
        card = _doing("; ".join(map(describe, plans)), *plans)
        trial = self._pipeline.handle(turn.command.model_copy(update={"plans": card["plans"], "dry_run": True}))
        return None if trial.status is Status.DUPLICATE else card

    def _answer(self, question: str, turn: Turn) -> Fields | None:
        question = naming_whom(question, turn.command.text, turn.view)
        for wording in dict.fromkeys(filter(None, (question, _whole(turn)))):
            asking = _saying(f"{gist.titled(wording)}?", turn)
            proposed = self._pipeline.planning.offline.propose(asking).plans
            search = RetrievalPlan(ask=Ask.SEARCH, question=asking.command.text)
            plan = next((plan for plan in proposed if isinstance(plan, RetrievalPlan)), search)
            reply = self._pipeline.recall.answer(plan, asking)
            if reply.status is Status.ANSWERED:
                return {"text": reply.text, "sources": reply.sources[:1]}
        return None

    def _mail(self, subject: str, turn: Turn) -> Fields | None:
        person = recipient_in(turn.command.text, subject, turn.view)
        if person is None or Permission.DRAFT not in turn.rights:
            return self._task("", turn) if gist.mentions("mailing", turn.command.text) else None
        subject = gist.titled(subject)
        plan = MailDraftPlan(to=(person.name,), subject=subject, body=subject)
        return _doing(f"Draft a mail to {person.name}: {subject}".removesuffix(": "), plan)

    def _event(self, name: str, turn: Turn) -> Fields | None:
        when = self._when(turn.command.text, turn)
        if when is None or when.vague:
            return _doing(f"For the inbox, as its day is unclear: {_whole(turn)}", InboxPlan(item=_whole(turn)))
        if when.day is None or when.day < self._now(turn).date():
            return None
        if (named := self._when(name, turn)) and named.day:
            name = named.rest
        title = gist.titled(name).removesuffix("'s") or _what_happens(when.rest)
        plan: ActionPlan = EventAddPlan(title=title, day=when.day, at=when.at, minutes=when.minutes)
        return _doing(f"{title}, on {spell(when.day, when.at)}", plan) if plan.needs() in turn.rights else None

    def _task(self, job: str, turn: Turn) -> Fields | None:
        job = gist.without_leading("before_a_job", job) if _stands_alone(job) else _whole(turn)
        when = self._when(job, turn)
        if when is None or when.day is None or when.day < self._now(turn).date() or not when.rest:
            return _doing(gist.titled(job), InboxPlan(item=gist.titled(job))) | {"kind": Spot.TASK}
        task = gist.titled(gist.without_trailing("before_a_day", when.rest))
        plan = ReminderAddPlan(task=task, day=when.day, at=when.at)
        return _doing(f"{task}, by {spell(when.day, when.at)}", plan) | {"kind": Spot.TASK}

    def _when(self, text: str, turn: Turn) -> When | None:
        """None for a day that doesn't exist, such as a Monday the 12th when the 12th is a Tuesday."""
        try:
            return read_when(text, self._now(turn), self._settings.date_order)
        except ImpossibleWhen:
            return None

    def _now(self, turn: Turn) -> datetime:
        return turn.command.sent_at.astimezone(self._settings.zone)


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


def _whole(turn: Turn) -> str:
    return gist.titled(gist.without_leading("fillers", turn.command.text))


def _saying(text: str, turn: Turn) -> Turn:
    return replace(turn, command=turn.command.model_copy(update={"text": text}))


def _doing(text: str, *plans: Plan) -> Fields:
    return {"text": text, "plans": tuple(plan.to_json() for plan in plans)}
