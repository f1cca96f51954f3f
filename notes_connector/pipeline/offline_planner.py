"""Parses a message, and hands each of its clauses to the handler of its intent."""

from collections.abc import Sequence
from dataclasses import replace

from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.messages import Status
from notes_connector.core.plans import ActionPlan, Ask, InboxPlan, MovePlan, RemovePlan, RetrievalPlan, StrikePlan
from notes_connector.core.proposal_forms import doing, ignoring, joined, saying
from notes_connector.core.proposals import Proposal
from notes_connector.core.regexes import regex
from notes_connector.memory.conversation import Recap, last_entry, plans_of, recalled
from notes_connector.memory.resolver import is_pronoun
from notes_connector.memory.scene import Scene, Unsettled
from notes_connector.memory.subjects import with_subjects
from notes_connector.parse.clauses import Clause
from notes_connector.parse.excuses import says_nothing
from notes_connector.parse.guards import as_statement, guarded
from notes_connector.parse.labels import QUOTING, Act, Intent
from notes_connector.parse.parser import parse
from notes_connector.parse.second_thoughts import with_the_subject_meant
from notes_connector.parse.secrecy import without_secrecy
from notes_connector.pipeline.cover import with_every_word
from notes_connector.pipeline.handlers import handler_of
from notes_connector.pipeline.vault_rules import with_notes
from notes_connector.remember.follow_ups import Again
from notes_connector.remember.who_question import asking_who
from notes_connector.text.words import words_of
from notes_connector.vault.turn import Turn
from notes_connector.vault.view import Person, View
from notes_connector.vault.workspace import Workspace

SURE = 0.8  # below this confidence in a clause, an LLM in `unsure` mode is consulted
_CONFIDED = "confided"  # in a turn's context
_QUOTED = regex(r"""“.+”|".+"|(?<!\S)['‘].+['’](?!\w)""")
_GOING_ON = (Intent.MORE, Intent.SAME_FOR, Intent.FIX_ITEM, Intent.FIX_PERSON)
_STEERING = (Intent.UNDO, Intent.STOP, Intent.REPEAT, Intent.KEEP, Intent.SMALL_TALK, Intent.OTHER, Intent.FIX_PLACE)


class OfflinePlanner:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._names: tuple[Sequence[Person], list[str]] = ((), [])

    def read(self, text: str, turn: Turn) -> Scene:
        rest, marked = without_secrecy(text)
        scene = Scene(turn, self._workspace, confided=marked)
        names = self._names_in(turn.view)
        parsed = parse(with_the_subject_meant(rest or text, names), names)
        if rest != text and any(clause.intent in QUOTING for clause in parsed):
            parsed = parse(text, names)
        clauses = _further_edit(text, turn) or _quoting_edit(text) or with_notes(guarded(parsed), scene)
        return replace(
            scene, clauses=with_subjects(clauses, scene), confided=marked or _goes_on_in_confidence(clauses, turn)
        )

    def only_secrecy(self, turn: Turn) -> Proposal | None:
        """For a message that only says "keep that private": the last one is filed again, and the next may be meant."""
        said = turn.command.text
        if without_secrecy(said) != ("", True):
            return None
        entry = last_entry(turn)
        if not (entry and (entry.files or (entry.reply and entry.reply.status is Status.DONE))) or entry.private:
            return replace(ignoring("All right. What you tell me next is kept privately."), context={_CONFIDED: "next"})
        kinds = {plan["type"] for plan in plans_of(entry)}
        clauses = recalled(turn) or self.read(entry.command.text, turn).clauses if entry.command.text else ()
        if not clauses or not kinds <= {"memory", "inbox", "strike", "move"} or entry.command.attachments:
            return saying(Status.ERROR, 'I can\'t make that private. Say "undo", then say it again with "privately".')
        again = self.plan(Scene(turn, self._workspace, clauses, confided=True))
        return replace(
            again,
            reverses=entry.command.id,
            context=again.context | ({_CONFIDED: "next"} if "this" in said.lower() else {}),
        )

    def propose(self, turn: Turn) -> Proposal:
        return self.plan(self.read(turn.command.text, turn))

    def plan(self, scene: Scene) -> Proposal:
        # Beside anything else, small talk needs no reply of its own.
        clauses = [one for one in scene.clauses if one.act is not Act.SMALL_TALK] or list(scene.clauses[:1])
        proposals, done = [], []
        waiting: dict[str, tuple[Unsettled, list[Clause]]] = {}
        for clause in clauses:
            try:
                proposals.append(self._handle(clause, scene))
                done += [clause] * (clause.intent not in _STEERING)
            except Unsettled as unsettled:
                waiting.setdefault(unsettled.mention, (unsettled, []))[1].append(clause)
            except NotesError as error:
                if not any(one.act is Act.STATE for one in clauses) or isinstance(error, Unavailable):
                    raise
                proposals.append(saying(Status.ERROR, str(error)))  # a request that fails takes no statement with it
        asked = [asking_who(held, one.mention, one.found, scene) for one, held in waiting.values()]
        proposal = _with_nothing_waiting_on_a_step(joined([*asked, *proposals]))
        context = (Recap.of(done) if done else self._recap_kept(scene)) | proposal.context
        context |= {_CONFIDED: "so far"} if scene.is_private else {}
        is_sure = proposal.sure and all(clause.confidence >= SURE for clause in clauses)
        return replace(proposal, context=context, sure=is_sure, private=proposal.private or scene.is_private)

    def _handle(self, clause: Clause, scene: Scene) -> Proposal:
        result = handler_of(clause.intent)(clause, scene)
        if isinstance(result, Again):
            return self._again(result, clause, scene)
        if result is not None:
            return with_every_word(result, clause, scene)
        if clause.act is Act.ASK:
            return doing(RetrievalPlan(ask=Ask.SEARCH, question=scene.words(clause)))
        if says_nothing(clause.text):
            return self._handle(replace(clause, intent=Intent.SMALL_TALK), scene)
        if clause.intent in (Intent.TICK, Intent.SET) and not clause.people:  # "got a puncture" ticks nothing off
            statement = replace(clause, intent=Intent.NEWS, mine=True)
        else:
            statement = as_statement(clause)
        (statement,) = with_subjects([statement], scene)
        return self._handle(statement, scene)

    def _again(self, again: Again, follow_up: Clause, scene: Scene) -> Proposal:
        proposal = self.plan(replace(scene, clauses=again.clauses))
        if again.questions and any(isinstance(plan, MovePlan | RemovePlan | StrikePlan) for plan in proposal.plans):
            return self.plan(replace(scene, clauses=again.questions))
        if again.reverses and follow_up.intent is Intent.FIX_ITEM and (entry := last_entry(scene.turn)):
            # What the first wording ended is struck in the notes as they stand, and must be again once it is undone.
            strikes = [StrikePlan.model_validate(plan) for plan in plans_of(entry) if plan["type"] == "strike"]
            kept = [plan for plan in proposal.plans if not isinstance(plan, StrikePlan)]
            proposal = replace(proposal, plans=(*kept, *strikes))
        return replace(proposal, reverses=again.reverses, lessons=again.lessons)

    def _recap_kept(self, scene: Scene) -> dict[str, object]:
        """After a bullet is moved, "and dates" still goes on from the sentence that filed it."""
        entry = last_entry(scene.turn)
        is_move = scene.clauses[0].intent is Intent.FIX_PLACE
        return {"clauses": entry.context.get("clauses", [])} if entry and is_move else {}

    def _names_in(self, view: View) -> list[str]:
        """The same list for as long as the people are the same, so that the parser needn't index it again."""
        people, names = self._names
        if people is not (now := view.people()):
            self._names = people, names = now, [name for person in now for name in (person.name, *person.aliases)]
        return names


def _further_edit(text: str, turn: Turn) -> list[Clause]:
    """The parser doesn't know that "it" is a clip."""
    if not ((entry := last_entry(turn)) and any(plan["type"] == "clip" for plan in plans_of(entry))):
        return []
    from notes_connector.actions.clips.clip_requests import is_a_further_step

    return [Clause(text, 0, len(text), Intent.CLIP)] if is_a_further_step(text) else []


def _quoting_edit(text: str) -> list[Clause]:
    """A caption may say anything, so a request that quotes one is judged by its other words."""
    if (bare := _QUOTED.sub('"Hello"', text)) == text:
        return []
    (clause, *others) = parse(bare)
    is_an_edit = clause.intent is Intent.CLIP and clause.confidence >= SURE and not others
    return [Clause(text, 0, len(text), Intent.CLIP)] if is_an_edit else []


def _goes_on_in_confidence(clauses: Sequence[Clause], turn: Turn) -> bool:
    """ "She is broke as well" is as private as what it follows."""
    if turn.recent and turn.recent[0].context.get(_CONFIDED) == "next":
        return True
    if not (clauses and (entry := last_entry(turn)) and entry.context.get(_CONFIDED)):
        return False
    first = clauses[0]
    opening = "".join(words_of(first.message)[:1])
    is_joined = opening in ("and", "also", "plus", "but", "it", "its", "because") or is_pronoun(opening)
    return is_joined or first.intent in _GOING_ON or any(is_pronoun(span.text) for span in first.people)


def _with_nothing_waiting_on_a_step(proposal: Proposal) -> Proposal:
    """An answer or an action is no edit, so a fact that waits beside one goes straight to the inbox."""
    waiting = proposal.question and proposal.question.waiting
    if waiting and any(isinstance(plan, RetrievalPlan | ActionPlan) for plan in proposal.plans):
        return replace(proposal, plans=(InboxPlan(item=waiting), *proposal.plans), question=None)
    return proposal
