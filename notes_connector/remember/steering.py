"""The words that steer a conversation: undo, stop, say that again, save it anyway."""

from dataclasses import replace

from notes_connector.core.messages import Reply, Status
from notes_connector.core.plans import UndoPlan
from notes_connector.core.proposal_forms import doing, ignoring, saying, to_inbox
from notes_connector.core.proposals import Proposal, Route
from notes_connector.memory.scene import Scene
from notes_connector.parse.meaning import Intent

_ECHO = {"echo": True}  # marks a turn that later ones look past
_KEPT_NOTHING = (Status.IGNORED, Status.UNKNOWN, Status.ANSWERED)


def steering(intent: Intent, scene: Scene) -> Proposal | None:
    last = next((entry for entry in scene.turn.recent if entry.reply and not entry.context.get("echo")), None)
    match intent:
        case Intent.UNDO:
            return doing(UndoPlan())
        case Intent.STOP:
            return replace(ignoring("All right."), context=_ECHO)
        case Intent.REPEAT:
            return _again(last.reply) if last and last.reply else saying(Status.UNKNOWN, "I haven't said anything yet.")
        case Intent.KEEP if last and last.reply and last.reply.status in _KEPT_NOTHING and last.command.text:
            return to_inbox(last.command.text, sure=True)
        case Intent.KEEP:
            return saying(Status.UNKNOWN, "There is nothing waiting to be saved.")
    return None


def _again(reply: Reply) -> Proposal:
    # An ignored turn leaves a question open, so that it can still be answered.
    status = Status.IGNORED if reply.status is Status.QUESTION else Status.ANSWERED
    return Proposal(Route.OTHER, reply=reply.model_copy(update={"status": status, "plans": ()}), context=_ECHO)
