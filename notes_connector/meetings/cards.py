"""Turns a spotted sentence into a card, using only what one follower may see."""

from dataclasses import replace
from typing import Any

from notes_connector.actions.plans import EventAddPlan, MailDraftPlan, ReminderAddPlan
from notes_connector.actions.when.reading import When, read_when
from notes_connector.actions.when.spelling import spell
from notes_connector.meetings import gist
from notes_connector.meetings.spotting import Spot
from notes_connector.messages import Status
from notes_connector.pipeline import Pipeline
from notes_connector.plans import ActionPlan, Ask, InboxPlan, MemoryPlan, Plan, RetrievalPlan
from notes_connector.rights import Permission
from notes_connector.turn import Turn
from notes_connector.vault.view import Person, View
from notes_connector.wording import describe

Fields = dict[str, Any]  # of a Card


def people_in(text: str, view: View) -> list[Person]:
    """Those named, with a capital, so that "will" and "rose" are nobody. A shared first name needs its surname."""
    words = [word.strip(',.;:?!"“”').removesuffix("'s").removesuffix("’s") for word in text.split()]
    found: list[Person] = []
    for start, word in enumerate(words):
        if word[:1].isupper():
            named = view.people_named(" ".join(words[start : start + 2])) or view.people_named(word)
            found += named if len(named) == 1 and named[0].name != view.owner else []
    return list(dict.fromkeys(found))


class CardMaker:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._settings = pipeline.workspace.settings

    def make(self, kind: Spot, turn: Turn) -> Fields | None:
        """None if the sentence lacks what such a card needs. The turn's command holds the sentence, and isn't run."""
        said = gist.without_leading("fillers", turn.command.text)
        turn = replace(turn, command=turn.command.model_copy(update={"text": said}))
        if kind is Spot.FACT:
            return self._fact(turn)
        if kind is Spot.QUESTION:
            return self._answer(turn)
        if kind is Spot.IMAGE:
            scene = gist.after("before_a_scene", said.replace("a sketch", "a picture"))
            return {"text": f"Make a picture of {scene}", "request": f"Generate an image of {scene}"} if scene else None
        if kind is Spot.MAIL:
            return self._mail(turn)
        return self._event(turn) if kind is Spot.EVENT else self._task(turn)

    def _fact(self, turn: Turn) -> Fields | None:
        if not (people := people_in(turn.command.text, turn.view)):
            return None
        proposal = self._pipeline.planning.offline.propose(turn)
        if proposal.reply and proposal.reply.status is Status.DUPLICATE:
            return None
        files = {person.file for person in people}
        plans: list[Plan] = [plan for plan in proposal.plans if isinstance(plan, MemoryPlan) and plan.file in files]
        plans = plans or [MemoryPlan(person=people[0].name, file=people[0].file, item=gist.titled(turn.command.text))]
        return _doing("; ".join(map(describe, plans)), *plans)

    def _answer(self, turn: Turn) -> Fields | None:
        proposed = self._pipeline.planning.offline.propose(turn).plans
        search = RetrievalPlan(ask=Ask.SEARCH, question=turn.command.text)
        reply = self._pipeline.recall.answer(next((p for p in proposed if isinstance(p, RetrievalPlan)), search), turn)
        return {"text": reply.text, "sources": reply.sources[:1]} if reply.status is Status.ANSWERED else None

    def _mail(self, turn: Turn) -> Fields | None:
        job = _job(turn)
        if Permission.DRAFT not in turn.rights or not (people := people_in(job, turn.view)):
            return self._task(turn) if _is_undertaken(turn) and gist.after("mailing", job) else None
        subject = gist.titled(gist.after("before_a_subject", job) or job)
        plan = MailDraftPlan(to=(people[0].name,), subject=subject, body=subject)
        return _doing(f"Draft a mail to {people[0].name}: {subject}", plan)

    def _event(self, turn: Turn) -> Fields | None:
        when = self._when(_job(turn), turn)
        if when.day is None or when.vague:
            return self._task(turn) if _is_undertaken(turn) else None
        if when.at is None and not (_is_undertaken(turn) or gist.after("after_an_event", turn.command.text)):
            return None  # a day was only mentioned
        title = gist.without_trailing("after_an_event", gist.without_leading("before_an_event", when.rest))
        title = gist.titled(title) if gist.without_leading("just_meeting", title) else "Meeting"
        plan: ActionPlan = EventAddPlan(title=title, day=when.day, at=when.at, minutes=when.minutes)
        return _doing(f"{title}, on {spell(when.day, when.at)}", plan) if plan.needs() in turn.rights else None

    def _task(self, turn: Turn) -> Fields | None:
        job = _job(turn)
        if len(job.split()) < 2:
            return None
        when = self._when(job, turn)
        if when.day is None or not when.rest:
            return _doing(gist.titled(job), InboxPlan(item=gist.titled(job))) | {"kind": Spot.TASK}
        task = gist.titled(gist.without_trailing("before_a_day", when.rest))
        plan = ReminderAddPlan(task=task, day=when.day, at=when.at)
        return _doing(f"{task}, by {spell(when.day, when.at)}", plan) | {"kind": Spot.TASK}

    def _when(self, text: str, turn: Turn) -> When:
        return read_when(text, turn.command.sent_at.astimezone(self._settings.zone), self._settings.date_order)


def _job(turn: Turn) -> str:
    """What is to be done; or the whole sentence, where that alone would be "shred them"."""
    words = (gist.after("before_a_job", turn.command.text) or "").split()
    is_bare = words[1:2] in (["it"], ["them"], ["those"]) or words[-1:] in (["it"], ["them"], ["that"], ["more"])
    return " ".join(words) if words and not is_bare else turn.command.text


def _is_undertaken(turn: Turn) -> bool:
    return gist.after("before_a_job", turn.command.text) is not None


def _doing(text: str, *plans: Plan) -> Fields:
    return {"text": text, "plans": tuple(plan.to_json() for plan in plans)}
