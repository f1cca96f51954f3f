"""A meeting's cards. Each has one state, which the page, the terminal and guests all see."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta

from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.messages import Command, Status
from notes_connector.journal.store import Store
from notes_connector.meetings.cards import OWNER, NoteCards
from notes_connector.meetings.meeting_records import Card, Guest, Line, Meeting
from notes_connector.meetings.word_cards import Remark, WordCards
from notes_connector.pipeline.pipeline import Pipeline

_TOOK_EFFECT = {Status.SAVED, Status.DONE, Status.INBOX, Status.DUPLICATE, Status.QUESTION, Status.QUEUED}


class Deck:
    """The caller holds the lock on cards for all but `carry_out`, which may be slow."""

    def __init__(
        self,
        pipeline: Pipeline,
        meeting: Meeting,
        part: Callable[[str], Store],
        lines_from: Callable[[int], Iterable[Line]],
    ) -> None:
        self._pipeline = pipeline
        self._meeting = meeting
        self._part = part
        self._lines_from = lines_from
        self._owners = part("cards/owner")

    def for_owner(self) -> list[Card]:
        """Oldest first, brought up to date with what has been said."""
        return self._dealt("owner", NoteCards(self._pipeline))

    def for_guest(self, guest: Guest) -> list[Card]:
        choices, shown = self._part(f"choices/{guest.id}").items(), []
        for card in self._from_words():
            theirs = self._counterpart(card)
            state = theirs.state if theirs and theirs.state != "open" else choices.get(card.id, "open")
            shown.append(card.model_copy(update={"state": state}))
        return shown

    def find(self, card_id: str) -> Card:
        if (stored := self._owners.get(card_id)) is None:
            raise NotesError("That card has gone.")
        return Card.model_validate(stored)

    def carry_out(self, card: Card) -> tuple[bool, str]:
        """Runs it as the owner's command, through the checker: once, however often it is asked, unless it fails."""
        key = f"{self._meeting.id}/{card.id}/{hashlib.sha256(card.result.encode()).hexdigest()[:8]}"
        command = Command(text=card.request, plans=card.plans, sender=OWNER, door="meeting", repeat_key=key)
        reply = self._pipeline.handle(command)
        return reply.status in _TOOK_EFFECT, reply.text

    def update(self, card: Card, **changes: object) -> Card:
        card = card.model_copy(update=changes)
        self._owners.put(card.id, card.model_dump(mode="json"))
        return card

    def take_choice(self, guest: Guest, card_id: str, *, accept: bool) -> None:
        """All that a guest can do is to put their name to one of the owner's cards, or take it off."""
        if (card := next((card for card in self._from_words() if card.id == card_id), None)) is None:
            raise NotesError("That card has gone.")
        self._part(f"choices/{guest.id}").put(card.id, "suggested" if accept else "passed")
        self.for_owner()
        theirs = self._counterpart(card)
        if theirs or accept:
            theirs = theirs or card.model_copy(update={"id": f"{card.id}-guest"})
            others = [name for name in theirs.suggested_by if name != guest.name]
            self.update(theirs, suggested_by=(*others, guest.name) if accept else tuple(others))

    def _from_words(self) -> list[Card]:
        return self._dealt("words", WordCards(self._pipeline.workspace.settings))

    def _counterpart(self, card: Card) -> Card | None:
        """The owner's card for the same sentence."""
        stored = filter(None, map(self._owners.get, (card.id, f"{card.id}-guest")))
        return next((theirs for theirs in map(Card.model_validate, stored) if theirs.does_something), None)

    def _dealt(self, name: str, maker: NoteCards | WordCards) -> list[Card]:
        facts, stored = self._part("facts"), self._part(f"cards/{name}")
        cards = {key: Card.model_validate(card) for key, card in stored.items().items()}
        lines = list(self._lines_from(facts.get(f"dealt/{name}", 0)))
        for card in (card for line in lines for card in self._made(line, maker)):
            if card.id not in cards and all(card.text != other.text for other in cards.values()):
                stored.put(card.id, card.model_dump(mode="json"))
                cards[card.id] = card
        if lines:
            facts.put(f"dealt/{name}", lines[-1].number + 1)
        return [cards[key] for key in sorted(cards)]

    def _made(self, line: Line, maker: NoteCards | WordCards) -> Iterator[Card]:
        said_at = (self._meeting.started_at + timedelta(seconds=line.seconds)).astimezone(
            self._pipeline.workspace.settings.zone
        )
        for number, (kind, sentence) in enumerate(line.spots):
            try:
                fields = maker.make(kind, Remark(sentence, said_at, line.speaker))
            except Unavailable:
                raise
            except (NotesError, ValueError):  # words that make no plan
                continue
            if fields:
                yield Card.model_validate(
                    {"id": f"{line.number:06}-{number}", "kind": kind, "heard": sentence} | fields
                )
