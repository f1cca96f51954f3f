"""The one place that decides what a plan may touch, whoever proposed it."""

from dataclasses import dataclass, replace
from datetime import timedelta

from notes_connector.core.descriptions import describe, listed, note_name
from notes_connector.core.errors import NotesError, Unplaceable
from notes_connector.core.messages import Sender
from notes_connector.core.plans import ActionPlan, CreatePlan, MemoryPlan, NotePlan, Place, RetrievalPlan
from notes_connector.core.proposals import Choice, Proposal, Question
from notes_connector.core.rights import Permission
from notes_connector.journal.entries import Entry
from notes_connector.markdown.inert import item_key
from notes_connector.vault.turn import Turn
from notes_connector.vault.unmarked import unmarked_note
from notes_connector.vault.workspace import Workspace

MOST_CHOICES = 3
CONFIRMATION_LASTS = timedelta(minutes=15)

_WHAT_IT_TAKES = {
    Permission.MAIL: "Mail and invitations need the owner, at the terminal, on the web page or on Telegram.",
    Permission.DRAFT: "Drafts need the owner, at the terminal, on the web page, on Telegram or by voice.",
}


@dataclass(frozen=True)
class Target:
    """The note that a plan means."""

    file: str
    person: str | None  # whose note it is
    exists: bool

    @property
    def title(self) -> str:
        return note_name(self.file)


class Checker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._vault = workspace.vault

    def check(self, proposal: Proposal, turn: Turn, *, confirmed: bool) -> Proposal:
        """The proposal as it may go ahead, which may be as a question. Raises NotesError if it may not."""
        outgoing = [plan for plan in proposal.plans if isinstance(plan, ActionPlan) and plan.confirmation()]
        if outgoing and not confirmed:
            proposal = _confirming(proposal, outgoing[0], turn)
        for plan in proposal.plans:
            if isinstance(plan, ActionPlan):
                _require(plan.needs(), turn)
            else:
                _require(Permission.ASK_SHARED if isinstance(plan, RetrievalPlan) else Permission.REMEMBER, turn)
        if len(proposal.plans) == 1 and not proposal.question and (question := _which_person(proposal.plans[0], turn)):
            return replace(proposal, plans=(), question=question)
        return proposal

    def locate(self, place: Place, turn: Turn) -> Target:
        """Find a plan's note. Call it under the write lock, so that two commands can't make the same new note."""
        view = turn.view
        if place.file:
            file = self._vault.note_file(place.file)
            if not place.person or self._vault.writable(file, "note").exists():
                person = view.person_at(file) or self._vault.person_to_be(file)
                return self._permitted(file, person.name if person else None, place, turn)
        name = (place.person or "").strip()
        people = view.people_named(name)
        if len(people) > 1:
            raise Unplaceable(f"{name} could be {listed([p.name for p in people], 'or')}.", "Give the full name.")
        if people:
            return self._permitted(people[0].file, people[0].name, place, turn)
        if view.has_hidden_person(name):
            raise _out_of_reach()
        return self._permitted(unmarked_note(name, view) or self._vault.new_person_file(name), name, place, turn)

    def require_visible(self, file: str, location: tuple[str, ...], turn: Turn) -> None:
        """The inbox takes anybody's words, though not everybody may read it."""
        if not (turn.view.can_see_heading(location) and (turn.view.can_see(file) or file == self._vault.inbox_file)):
            raise _out_of_reach()

    def require_own(self, file: str, item: str, turn: Turn) -> None:
        if Permission.EDIT_OTHERS not in turn.rights and not self._workspace.journal.has_added(
            turn.command.sender.name, file, item_key(item)
        ):
            raise Unplaceable("You can change only what you added yourself.", "Ask the owner to do it.")

    def may_see(self, sender: Sender, entry: Entry) -> bool:
        """Whether a past command may be shown to this sender."""
        mine, author = self._workspace.rights(sender.role), entry.command.sender
        if author.name != sender.name and Permission.EDIT_OTHERS not in mine:
            return False
        if mine >= frozenset(Permission):
            return True
        if entry.private and Permission.PRIVATE not in mine:
            return author == sender  # whose reply never held the words
        view = self._vault.view(mine)
        sources = [source for source in entry.reply.sources if source.file] if entry.reply else []  # not web pages
        places = [*((file, ()) for file in entry.files), *((source.file, source.location) for source in sources)]
        if not all(view.can_see_heading(at) and (file == view.inbox_file or view.can_see(file)) for file, at in places):
            return False
        # From someone with wider rights, only an edit whose every place is in sight; never a question or an answer.
        return self._workspace.rights(author.role) <= mine or bool(entry.files and sources)

    def may_undo(self, sender: Sender, entry: Entry) -> bool:
        """Also one's own command that wrote out of one's sight, as a rename does to the links in private notes."""
        kinds = {plan["type"] for plan in entry.reply.plans} if entry.reply else set()
        is_unseen_work = bool(kinds) and kinds <= {"rename", "merge", "reminder_add"}
        return (entry.command.sender == sender and is_unseen_work) or self.may_see(sender, entry)

    def may_answer(self, sender: Sender, entry: Entry) -> bool:
        if is_confirmation(entry.question) and Permission.MAIL in self._workspace.rights(sender.role):
            return True
        return entry.command.sender == sender or self.may_see(sender, entry)

    def _permitted(self, file: str, person: str | None, place: Place, turn: Turn) -> Target:
        exists = self._vault.writable(file, "note").exists()
        # Anybody may add under a private heading, and learns nothing of what is there.
        self.require_visible(file, () if isinstance(place, MemoryPlan) else place.location, turn)
        asked_for = isinstance(place, CreatePlan) or (isinstance(place, MemoryPlan) and place.create)
        if not (exists or person or asked_for or file in self._started_unasked(turn)):
            title = file.removesuffix(".md")
            raise Unplaceable(f"There is no note called {title}.", f'Say "make a note called {title}" to start one.')
        return Target(file, person, exists)

    def _started_unasked(self, turn: Turn) -> tuple[str, str]:
        return self._vault.inbox_file, self._vault.daily_file(turn.command.sent_at.date())


def _confirming(proposal: Proposal, plan: ActionPlan, turn: Turn) -> Proposal:
    """Hold back the plan that would send something, and ask about it once the others are carried out."""
    remark = proposal.remark
    if Permission.MAIL not in turn.rights:
        _require(Permission.DRAFT, turn)
        remark = f"{remark} Nothing goes until the owner says yes on Telegram, the web page or the terminal.".strip()
    asked = turn.asked.question if proposal.settles and turn.asked else None
    question = Question(
        text=plan.confirmation() or "",
        waiting=asked.waiting if asked else None,
        private=bool(asked and asked.private),
        choices=(Choice(label="Yes", plans=(plan.to_json(),)), Choice(label="No")),
        asker="checker",
        expires_at=turn.command.sent_at + CONFIRMATION_LASTS,
    )
    rest = tuple(other for other in proposal.plans if other is not plan)
    if any(isinstance(other, ActionPlan | RetrievalPlan) for other in rest):
        raise NotesError("Whatever is sent is confirmed on its own.", "Ask for one thing at a time.")
    return replace(proposal, plans=rest, question=question, remark=remark)


def is_confirmation(question: Question | None) -> bool:
    return question is not None and question.asker == "checker"


def _require(permission: Permission, turn: Turn) -> None:
    if permission not in turn.rights:
        remedy = _WHAT_IT_TAKES.get(permission, "The owner can allow it under [rights] in the config.")
        raise NotesError("That isn't allowed from here.", remedy)


def _out_of_reach() -> Unplaceable:
    return Unplaceable("That place isn't open from here.", "The owner can file it from the web page or the terminal.")


def _which_person(plan: object, turn: Turn) -> Question | None:
    if not isinstance(plan, NotePlan) or plan.file or len(people := turn.view.people_named(plan.person or "")) < 2:
        return None
    choices = tuple(
        Choice(label=one.name, plans=(plan.model_copy(update={"person": one.name, "file": one.file}).to_json(),))
        for one in people[:MOST_CHOICES]
    )
    return Question(
        text=f"Do you mean {listed([choice.label for choice in choices], 'or')}?",
        choices=choices,
        waiting=describe(plan) if isinstance(plan, MemoryPlan) else None,
    )
