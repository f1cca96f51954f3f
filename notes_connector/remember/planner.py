"""The offline planner: reads a sentence, and proposes what to do about it."""

from dataclasses import replace

from notes_connector.core.plans import Topic
from notes_connector.core.proposal_forms import ignoring, to_inbox
from notes_connector.core.proposals import Proposal, Route
from notes_connector.memory.note_names import title_in
from notes_connector.memory.scene import Scene
from notes_connector.memory.sections import THINGS
from notes_connector.memory.thresholds import Thresholds
from notes_connector.parse.meaning import Frame, Intent, Reading
from notes_connector.remember.facts import plan_facts
from notes_connector.remember.follow_ups import (
    Earlier,
    last_command,
    with_other_people,
    with_other_things,
    with_the_namesake,
)
from notes_connector.remember.links import links_in
from notes_connector.remember.moving import plan_moving
from notes_connector.remember.named_places import plan_adding, plan_creating, plan_taking_off
from notes_connector.remember.questions import plan_asking, searching
from notes_connector.remember.replies import read_answer
from notes_connector.remember.second_reading import VaultReader, asks_to_be_kept
from notes_connector.remember.steering import steering
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import words_of
from notes_connector.vault.turn import Turn
from notes_connector.vault.workspace import Workspace

CERTAIN_ACTION = 0.9
LONGEST_FRAGMENT = 4

_ADDING = (Intent.FACT, Intent.PROPERTY, Intent.ADD)
_WRITERS = {
    Intent.FACT: plan_facts,
    Intent.PROPERTY: plan_facts,
    Intent.ADD: plan_adding,
    Intent.DICTATE: plan_adding,
    Intent.CREATE: plan_creating,
    Intent.TICK: plan_taking_off,
    Intent.FORGET: plan_taking_off,
}
_FOLLOW_UPS = {Intent.MORE, Intent.SAME_FOR, Intent.FIX_ITEM, Intent.FIX_PERSON, Intent.FIX_PLACE}


class OfflinePlanner:
    def __init__(self, workspace: Workspace, thresholds: Thresholds | None = None) -> None:
        self._workspace = workspace
        self.thresholds = thresholds or Thresholds()
        self._reader = VaultReader()

    def propose(self, turn: Turn) -> Proposal:
        reading = self._reader.read(turn)
        scene = Scene(turn, self._workspace, self.thresholds, reading.content)
        if turn.asked and (answer := read_answer(turn.asked, reading, scene)):
            return answer
        proposal = self._plan(reading, scene)
        is_sure = proposal.sure and min(frame.confidence for frame in reading.frames) >= self.thresholds.sure
        return replace(proposal, sure=is_sure)

    def _plan(self, reading: Reading, scene: Scene) -> Proposal:
        intent = reading.intent
        earlier = last_command(scene)
        if earlier and (corrected := with_the_namesake(earlier, scene)):
            return corrected
        if intent in _WRITERS:
            return _writing(reading, scene)
        if asks_to_be_kept(scene.turn.command.text) or (reading.explicit and intent.route is Route.ACTION):
            return to_inbox(scene.said, sure=intent is Intent.LOOSE)
        if intent.route is Route.RETRIEVAL:
            return plan_asking(reading.frames, scene)
        if _is_question_for_us(reading, scene):
            return searching(scene)
        if intent.route is Route.ACTION:
            return Proposal(Route.ACTION)
        return _following_up(reading, earlier, scene) or steering(intent, scene) or _keeping_if_meant(reading, scene)


def _is_question_for_us(reading: Reading, scene: Scene) -> bool:
    """A question that was routed elsewhere, though it names one of our people or might well be of the notes."""
    words = words_of(scene.said)
    if reading.explicit or len(words) < 4 or (reading.route is Route.MEMORY and reading.intent is not Intent.LOOSE):
        return False
    is_open = words[0] in word_set("mending.question_words")
    if not is_open and (words[0] not in word_set("mending.auxiliaries") or words[1] in ("you", "u", "i", "we")):
        return False
    chance = reading.routes[Route.RETRIEVAL]
    if reading.route is Route.ACTION:
        return reading.routes[Route.ACTION] < CERTAIN_ACTION and bool(links_in(scene.said, scene.view))
    return chance >= scene.thresholds.ask or bool(links_in(scene.said, scene.view) or title_in(scene.said, scene.view))


def _writing(reading: Reading, scene: Scene) -> Proposal:
    if scene.said.rstrip().endswith("?") and not reading.explicit and reading.intent in (Intent.FACT, Intent.PROPERTY):
        return searching(scene)
    first = reading.frames[0]
    if (
        first.topic is Topic.GIFT
        and first.people
        and not first.item
        and reading.intent is Intent.FACT
        and not reading.explicit
    ):
        return plan_asking([replace(first, intent=Intent.ASK_GIFTS)], scene)  # "gift ideas for Mum"
    if reading.intent in _ADDING and _cuts_through_markup(reading):
        return to_inbox(scene.said)
    kinds = {Intent.FACT, Intent.ADD} if reading.intent in _ADDING else {reading.intent}
    chance = sum(reading.intents[kind] for kind in kinds)
    if first.topic in THINGS:
        chance = min(chance, _chance_of_being_ours(first, scene.said))
    if not reading.explicit and chance < scene.thresholds.write:
        return _keeping_if_meant(reading, scene)
    frames = reading.frames
    if reading.intent is Intent.FACT and len(frames) > 1 and min(f.confidence for f in frames) < scene.thresholds.spans:
        return to_inbox(scene.said)
    return _WRITERS[reading.intent](frames, scene)


def _chance_of_being_ours(frame: Frame, said: str) -> float:
    """People also tell a music player what they like, and a coffee machine what somebody wants."""
    if lexicon("mending.orders").labels(said):
        return 0.0
    if [words_of(one.words) for one in frame.people] not in ([("i",)], [("my",)]):
        return 1.0
    return 0.0 if words_of(frame.item or "") == ("music",) else frame.confidence


def _cuts_through_markup(reading: Reading) -> bool:
    """Code and links aren't speech, and an item cut from the middle of them would be nonsense."""
    rest = reading.content
    for frame in reading.frames:
        rest = rest.replace(frame.item or "", "", 1)
    return not set("<[{%").isdisjoint(rest.replace("<3", ""))


def _following_up(reading: Reading, earlier: Earlier | None, scene: Scene) -> Proposal | None:
    if earlier is None or reading.intent not in _FOLLOW_UPS:
        return None
    if reading.intent in (Intent.MORE, Intent.FIX_ITEM):
        return with_other_things(reading.frames, earlier, scene)
    if reading.intent is Intent.FIX_PLACE:
        return plan_moving(reading.frames[0], earlier, scene)
    return with_other_people(reading.frames[0], earlier, scene)


def _keeping_if_meant(reading: Reading, scene: Scene) -> Proposal:
    """The inbox is for what might be a fact. A follow-up to nothing is one only if it is a sentence of its own."""
    is_whole = reading.intent is Intent.MORE and len(words_of(scene.said)) > LONGEST_FRAGMENT
    might_be_fact = is_whole or reading.intent is Intent.LOOSE or reading.intent in _WRITERS
    if reading.explicit or (might_be_fact and reading.routes[Route.MEMORY] >= scene.thresholds.keep):
        return to_inbox(scene.said, sure=reading.intent is Intent.LOOSE)
    return ignoring()
