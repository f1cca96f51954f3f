"""The meeting that is on. All of it lives in the journal, so every process sees it and a crash loses none of it."""

import fcntl
import hashlib
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.messages import ROOM, Command, Reply, Role, Sender, Status
from notes_connector.journal.store import Store
from notes_connector.meetings.cards import CardMaker
from notes_connector.meetings.mentions import people_in
from notes_connector.meetings.minutes import minutes
from notes_connector.meetings.records import Card, Line, Meeting
from notes_connector.meetings.spotter import spots_in
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.vault.confinement import valid_name
from notes_connector.vault.turn import Turn
from notes_connector.vault.writer.draft import Draft

FOLDER = "Meetings"
OWNER = Sender(role=Role.OWNER)  # not the trusted role: others can see a screen in a meeting
_TOOK_EFFECT = {Status.SAVED, Status.DONE, Status.INBOX, Status.DUPLICATE, Status.QUESTION, Status.QUEUED}


class Meetings:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._workspace = pipeline.workspace
        self._state = self._workspace.journal.store("meeting")
        self._maker = CardMaker(pipeline)
        self._dealing = threading.Lock()

    def current(self) -> Meeting | None:
        stored = self._state.get("current")
        return Meeting.model_validate(stored) if stored else None

    def start(self, title: str = "", *, live: bool) -> Meeting:
        now = datetime.now(self._workspace.settings.zone).replace(microsecond=0)
        meeting = Meeting(
            id=secrets.token_hex(5), title=" ".join(title.split())[:80] or "Meeting", started_at=now, live=live
        )
        if not self._state.add("current", meeting.model_dump(mode="json")):
            raise NotesError("A meeting is already on.", "End it on the web page, or with `inmynotes meeting --stop`.")
        return meeting

    def stop(self, meeting: Meeting) -> None:
        """Whoever is transcribing it hears the last words and finishes it. If nobody is, it ends here."""
        self._part(meeting, "facts").put("stopping", True)
        with self.attending() as is_ours:
            if is_ours and self.current() == meeting:
                self.finish(meeting)

    @contextmanager
    def attending(self) -> Iterator[bool]:
        """Whether this caller, and no other, may transcribe or finish the meeting. It lapses with the process."""
        with (self._workspace.journal.database.path.parent / "meeting.lock").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                yield False
            else:
                yield True

    def begin_listening(self, meeting: Meeting) -> bool:
        """True only once: after a crash or a power cut the microphone must not reopen unasked."""
        return self._part(meeting, "facts").add("begun", True)

    def has_begun(self, meeting: Meeting) -> bool:
        return bool(self._part(meeting, "facts").get("begun"))

    def is_listening(self, meeting: Meeting) -> bool:
        return self.current() == meeting and not self._part(meeting, "facts").get("stopping")

    def hear(self, meeting: Meeting, seconds: float, text: str, english: str | None = None) -> Line:
        spots = tuple(spots_in(english or text))
        line = Line(number=self._length(meeting), seconds=seconds, text=text, english=english, spots=spots)
        self._part(meeting, "lines").put(str(line.number), line.model_dump(mode="json"))
        self._part(meeting, "facts").put("length", line.number + 1)
        return line

    def lines(self, meeting: Meeting, start: int = 0) -> Iterator[Line]:
        """From that line on; a negative start counts from the end."""
        stored = self._part(meeting, "lines")
        return (Line.model_validate(stored.get(str(number))) for number in range(self._length(meeting))[start:])

    def cards(self, meeting: Meeting, follower: Sender) -> list[Card]:
        """This follower's own cards, oldest first, brought up to date with what has been said."""
        facts, stored = self._part(meeting, "facts"), self._part(meeting, f"cards/{follower.name}")
        with self._dealing:
            cards = {key: Card.model_validate(card) for key, card in stored.items().items()}
            lines = list(self.lines(meeting, facts.get(f"dealt/{follower.name}", 0)))
            for card in (card for line in lines for card in self._deal(meeting, line, follower)):
                if all(card.text != other.text for other in cards.values()):
                    stored.add(card.id, card.model_dump(mode="json"))
                    cards[card.id] = card
            if lines:
                facts.put(f"dealt/{follower.name}", lines[-1].number + 1)
        return [cards[key] for key in sorted(cards)]

    def decide(self, meeting: Meeting, follower: Sender, card_id: str, *, accept: bool) -> Card:
        """Accepting runs the card's plans as that follower's own command, through the checker."""
        stored = self._part(meeting, f"cards/{follower.name}")
        if (found := stored.get(card_id)) is None:
            raise NotesError("That card has gone.")
        card = Card.model_validate(found)
        if card.state == "accepted":
            return card
        update = {"state": "passed", "result": ""}
        if accept and (card.plans or card.request):
            key = (
                f"{meeting.id}/{card.id}/{hashlib.sha256(card.result.encode()).hexdigest()[:8]}"  # new after a failure
            )
            command = Command(text=card.request, plans=card.plans, sender=follower, door="meeting", repeat_key=key)
            reply = self._pipeline.handle(command)
            update = {"state": "accepted" if reply.status in _TOOK_EFFECT else "open", "result": reply.text}
        card = card.model_copy(update=update)
        stored.put(card.id, card.model_dump(mode="json"))
        return card

    def invite(self, meeting: Meeting, name: str) -> str:
        """A secret that lets this person follow this one meeting, with a member's rights."""
        name = " ".join(name.split())
        if not name or name.casefold() in (OWNER.name, ROOM.name):
            raise NotesError("A follower needs a name of their own.", "Give their first name.")
        secret = secrets.token_urlsafe(24)
        self._part(meeting, "followers").put(_hashed(secret), name)
        return secret

    def follower(self, meeting: Meeting, secret: str) -> Sender | None:
        name = self._part(meeting, "followers").get(_hashed(secret))
        return Sender(role=Role.MEMBER, name=name) if name else None

    def finish(self, meeting: Meeting) -> Reply:
        """Write the meeting's note, once, and only then forget the meeting."""
        self._workspace.writer.presence.require()
        reply = Reply(status=Status.IGNORED, text="Nothing was heard, so there is no meeting note.")
        if self._length(meeting):
            text = self._minutes(meeting)
            command = Command(id=meeting.id, text=f"End of {meeting.title}", sender=OWNER, door="meeting")
            reply = self._workspace.writer.commit(command, lambda draft: self._write(meeting, text, draft))
        if self.current() == meeting:
            self._state.delete("current")
        self._workspace.journal.forget_stores(f"meeting/{meeting.id}/")
        return reply

    def _deal(self, meeting: Meeting, line: Line, follower: Sender) -> Iterator[Card]:
        rights = self._workspace.rights(follower.role)
        said_at = meeting.started_at + timedelta(seconds=line.seconds)
        for number, (kind, sentence) in enumerate(line.spots):
            self._workspace.vault.refresh()
            command = Command(text=sentence, sender=follower, door="meeting", sent_at=said_at, dry_run=True)
            try:
                fields = self._maker.make(kind, Turn(command, rights, self._workspace.vault.view(rights)))
            except Unavailable:
                raise
            except (NotesError, ValueError):  # words that make no plan
                continue
            if fields:
                yield Card.model_validate(
                    {"id": f"{line.number:06}-{number}", "kind": kind, "heard": sentence} | fields
                )

    def _minutes(self, meeting: Meeting) -> str:
        members = [Sender(role=Role.MEMBER, name=name) for name in self._part(meeting, "followers").items().values()]
        cards = {follower.name: self.cards(meeting, follower) for follower in [OWNER, *members]}
        lines, view = list(self.lines(meeting)), self._workspace.view(Role.ROOM)
        files = dict.fromkeys(person.file for line in lines for person in people_in(line.english or line.text, view))
        return minutes(meeting, lines, cards, [self._workspace.vault.link_target(file) for file in files])

    def _write(self, meeting: Meeting, text: str, draft: Draft) -> Reply:
        name = f"{FOLDER}/{valid_name(f'{meeting.started_at:%Y-%m-%d %H.%M} {meeting.title}')}"
        files = (self._workspace.vault.note_file(f"{name}{ending}.md") for ending in ("", f" {meeting.id}"))
        file = next(file for file in files if draft.read(file) is None)
        draft.write(file, text)
        source = self._workspace.view(OWNER.role).source(file, (), 1, meeting.title)
        return Reply(status=Status.SAVED, text=f"The meeting's note is {file}.", sources=(source,))

    def _length(self, meeting: Meeting) -> int:
        return int(self._part(meeting, "facts").get("length", 0))

    def _part(self, meeting: Meeting, name: str) -> Store:
        return self._workspace.journal.store(f"meeting/{meeting.id}/{name}")


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
