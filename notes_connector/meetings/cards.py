"""The owner's cards, which draw on the notes that aren't private."""

from notes_connector.actions.action_plans import MailDraftPlan
from notes_connector.core.descriptions import describe
from notes_connector.core.messages import Command, Role, Sender, Status
from notes_connector.core.plans import Ask, MemoryPlan, Plan, RetrievalPlan
from notes_connector.meetings import gist
from notes_connector.meetings.mentions import naming_whom, recipient_in, speaker_of, spoken_of
from notes_connector.meetings.spotter import Spot
from notes_connector.meetings.word_cards import Fields, Remark, WordCards, doing
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.vault.turn import Turn
from notes_connector.vault.view import View

OWNER = Sender(role=Role.OWNER)  # not the trusted role: others can see a screen in a meeting


class NoteCards:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._workspace = pipeline.workspace

    def make(self, kind: Spot, remark: Remark) -> Fields | None:
        """None if the sentence lacks what such a card needs."""
        self._workspace.vault.refresh()
        view = self._workspace.view(OWNER.role)
        if remark.is_asked and kind in (Spot.FACT, Spot.TASK) and (answer := self._answer("", remark, view)):
            return answer | {"kind": Spot.QUESTION}
        match kind:
            case Spot.FACT:
                return None if remark.is_asked else self._fact(remark, view)
            case Spot.QUESTION:
                return self._answer(remark.gist, remark, view)
            case Spot.MAIL if person := recipient_in(remark.text, remark.gist, view):
                subject = gist.titled(remark.gist)
                plan = MailDraftPlan(to=(person.name,), subject=subject, body=subject)
                return doing(f"Draft a mail to {person.name}: {subject}".removesuffix(": "), plan)
        return WordCards(self._workspace.settings).make(kind, remark)

    def _fact(self, remark: Remark, view: View) -> Fields | None:
        statement, sender = remark.gist, OWNER
        speaker = speaker_of(remark.speaker, view)
        if speaker and gist.opens_with("own", statement := statement or remark.whole):
            people, sender = [speaker], Sender(role=Role.MEMBER, name=speaker.name)  # whom "I" means
        else:
            statement = statement if spoken_of(statement, view) else remark.whole
            people = [] if gist.opens_with("own", statement) else spoken_of(statement, view)
        if not people:
            return None
        proposal = self._pipeline.planning.offline.propose(self._turn(statement, remark, view, sender))
        if proposal.reply and proposal.reply.status is Status.DUPLICATE:
            return None
        files = {person.file for person in people}
        plans: list[Plan] = [plan for plan in proposal.plans if isinstance(plan, MemoryPlan) and plan.file in files]
        whole = remark.signed(remark.whole) if sender is OWNER else remark.whole
        plans = plans or [MemoryPlan(person=people[0].name, file=people[0].file, item=whole)]
        card = doing("; ".join(map(describe, plans)), *plans)
        trial = self._pipeline.handle(Command(plans=card["plans"], sender=OWNER, door="meeting", dry_run=True))
        return None if trial.status is Status.DUPLICATE else card

    def _answer(self, question: str, remark: Remark, view: View) -> Fields | None:
        for wording in dict.fromkeys(filter(None, (naming_whom(question, remark.text, view), remark.whole))):
            asking = self._turn(f"{gist.titled(wording)}?", remark, view)
            proposed = self._pipeline.planning.offline.propose(asking).plans
            search = RetrievalPlan(ask=Ask.SEARCH, question=asking.command.text)
            plan = next((plan for plan in proposed if isinstance(plan, RetrievalPlan)), search)
            reply = self._pipeline.recall.answer(plan, asking)
            if reply.status is Status.ANSWERED:
                return {"text": reply.text, "sources": reply.sources[:1]}
        return None

    def _turn(self, text: str, remark: Remark, view: View, sender: Sender = OWNER) -> Turn:
        """Its command is never run."""
        command = Command(text=text, sender=sender, door="meeting", sent_at=remark.at, dry_run=True)
        return Turn(command, self._workspace.rights(OWNER.role), view)
