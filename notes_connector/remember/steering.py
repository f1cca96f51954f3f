"""The words that steer a conversation: undo, stop, say that again, save it anyway; and those that aren't for us."""

from dataclasses import replace

from notes_connector.core.messages import Status
from notes_connector.core.plans import UndoPlan
from notes_connector.core.proposal_forms import doing, ignoring, saying, to_inbox
from notes_connector.core.proposals import Proposal, Route
from notes_connector.journal.entries import Entry
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Intent

_ECHO = {"echo": True}  # marks a turn that later ones look past
_KEPT_NOTHING = (Status.IGNORED, Status.UNKNOWN, Status.ANSWERED)


def undo(clause: Clause, scene: Scene) -> Proposal:
    return doing(UndoPlan())


def stop(clause: Clause, scene: Scene) -> Proposal:
    return replace(ignoring("All right."), context=_ECHO)


def repeat(clause: Clause, scene: Scene) -> Proposal:
    last = _last(scene)
    if not (last and last.reply):
        return saying(Status.UNKNOWN, "I haven't said anything yet.")
    cited = [one for one in last.reply.sources if one.file and last.reply.status is Status.ANSWERED]
    if not all(scene.view.can_see(one.file, one.location) for one in cited):
        return saying(Status.UNKNOWN, "That isn't open from here any more.")
    # An ignored turn leaves a question open, so that it can still be answered.
    status = Status.IGNORED if last.reply.status is Status.QUESTION else Status.ANSWERED
    return Proposal(Route.OTHER, reply=last.reply.model_copy(update={"status": status, "plans": ()}), context=_ECHO)


def keep_anyway(clause: Clause, scene: Scene) -> Proposal:
    last = _last(scene)
    if last and last.reply and last.reply.status in _KEPT_NOTHING and last.command.text:
        return to_inbox(last.command.text, sure=True)
    return saying(Status.UNKNOWN, "There is nothing waiting to be saved.")


def ignore(clause: Clause, scene: Scene) -> Proposal:
    return ignoring("All right.") if clause.intent is Intent.SMALL_TALK and len(clause.text.split()) < 3 else ignoring()


def _last(scene: Scene) -> Entry | None:
    return next((entry for entry in scene.turn.recent if entry.reply and not entry.context.get("echo")), None)
