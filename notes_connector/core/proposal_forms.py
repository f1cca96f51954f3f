"""The proposals that many kinds of sentence end in, and the joining of several into one."""

from collections.abc import Iterable
from dataclasses import replace

from notes_connector.core.messages import Reply, Status
from notes_connector.core.plans import InboxPlan, Plan, RetrievalPlan
from notes_connector.core.proposals import Proposal, Route


def doing(*plans: Plan, remark: str = "") -> Proposal:
    asks = bool(plans) and isinstance(plans[0], RetrievalPlan)
    return Proposal(Route.RETRIEVAL if asks else Route.MEMORY, plans, remark=remark)


def to_inbox(words: str, remark: str = "", *, sure: bool = False) -> Proposal:
    return Proposal(Route.MEMORY, (InboxPlan(item=words),), remark=remark, sure=sure)


def saying(status: Status, text: str) -> Proposal:
    return Proposal(Route.MEMORY, reply=Reply(status=status, text=text))


def ignoring(
    text: str = "That doesn't sound like one for your notes. If it is, say “save it anyway”.", *, sure: bool = True
) -> Proposal:
    return Proposal(Route.OTHER, reply=Reply(status=Status.IGNORED, text=text), sure=sure)


def joined(proposals: Iterable[Proposal]) -> Proposal:
    """Only one question can be open, so the fact of any later one goes to the inbox."""
    given = list(proposals)
    first, *rest = every = [one for one in given if one.plans or one.question or one.reply or one.remark] or given[:1]
    if not rest:
        return first
    questions = [one.question for one in every if one.question]
    plans = [plan for one in every for plan in one.plans]
    plans += [InboxPlan(item=question.waiting) for question in questions[1:] if question.waiting]
    plans = [plan for at, plan in enumerate(plans) if plan not in plans[:at]]
    replies = [one.reply for one in every if one.reply]
    texts = " ".join(
        dict.fromkeys(text for one in every for text in (one.reply and one.reply.text, one.remark) if text)
    )
    if not plans and not questions and replies:
        return replace(first, reply=replies[0].model_copy(update={"text": texts}))
    return Proposal(
        first.route,
        tuple(plans),
        question=questions[0] if questions else None,
        remark=texts,
        reverses=next(filter(None, (one.reverses for one in every)), None),
        lessons=tuple(lesson for one in every for lesson in one.lessons),
        private=any(one.private for one in every),
        context={key: value for one in every for key, value in one.context.items()},
        sure=all(one.sure for one in every),
        alternatives=tuple(
            (*(plan for plan in plans if plan not in one.plans), *other) for one in every for other in one.alternatives
        ),
    )
