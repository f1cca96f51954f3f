"""The meeting that is on. All of it lives in the journal, so every process sees it and a crash loses none of it."""

import fcntl
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Command, Reply, Role, Status
from notes_connector.journal.store import Store
from notes_connector.meetings.cards import OWNER
from notes_connector.meetings.cues import Cue
from notes_connector.meetings.deck import Deck
from notes_connector.meetings.guests import Guests
from notes_connector.meetings.highlights import spots_in
from notes_connector.meetings.meeting_records import Card, Ended, Flow, Guest, Line, Meeting
from notes_connector.meetings.mentions import people_in, speaker_of
from notes_connector.meetings.minutes import minutes, with_card_moved
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.vault.confinement import valid_name
from notes_connector.vault.writer.draft import Draft

FOLDER = "Meetings"
ANSWER_SECONDS = 15  # for the service to begin listening, or say why it can't
STALLED_SECONDS = 120  # with no new line after it was told to stop, as in a suspended terminal
CARDS_KEPT = timedelta(days=30)


class Meetings:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._workspace = pipeline.workspace
        self._state = self._workspace.journal.store("meeting")
        self._ended = self._workspace.journal.store("meeting/ended")
        self._folder = self._workspace.journal.database.path.parent

    # Starting and stopping

    def current(self) -> Meeting | None:
        stored = self._state.get("current")
        return Meeting.model_validate(stored) if stored else None

    def start(self, title: str = "", *, live: bool, held_at: datetime | None = None) -> Meeting:
        at = (held_at or datetime.now()).astimezone(self._workspace.settings.zone).replace(microsecond=0)
        title = " ".join(title.split())[:80] or "Meeting"
        meeting = Meeting(id=secrets.token_hex(5), title=title, started_at=at, live=live)
        if not self._state.add("current", meeting.model_dump(mode="json")):
            raise NotesError("A meeting is already on.", "End it on the web page, or with `inmynotes meeting --stop`.")
        return meeting

    def have_service_listen(self, title: str) -> Meeting:
        """Returns only once the running service is hearing the room."""
        self.finish_if_deserted()
        meeting, deadline = self.start(title, live=True), time.monotonic() + ANSWER_SECONDS
        while not self.has_begun(meeting):
            if refusal := self._state.get("refusal", {}).get(meeting.id):
                raise NotesError(*refusal)
            if time.monotonic() > deadline:
                self.stop(meeting)
                raise NotesError("The running service has no microphone.", "Start it without --no-microphone.")
            time.sleep(0.1)
        return meeting

    def refuse(self, meeting: Meeting, reason: NotesError) -> None:
        self._forget(meeting)
        self._state.put("refusal", {meeting.id: [reason.cause, reason.remedy]})

    def begin_listening(self, meeting: Meeting) -> None:
        self._part(meeting, "facts").put("begun", True)

    def has_begun(self, meeting: Meeting) -> bool:
        return bool(self._part(meeting, "facts").get("begun"))

    def is_listening(self, meeting: Meeting) -> bool:
        return self.current() == meeting and not self._part(meeting, "facts").get("stopping")

    def trouble(self, meeting: Meeting) -> str:
        """Why the room can't be heard just now."""
        return str(self._part(meeting, "facts").get("trouble", ""))

    def report_trouble(self, meeting: Meeting, trouble: str) -> None:
        self._part(meeting, "facts").put("trouble", trouble)

    def stop(self, meeting: Meeting) -> None:
        """Whoever is transcribing it hears the last words and finishes it. If nobody is, it ends here."""
        self._part(meeting, "facts").add("stopping", time.time())
        self.finish_if_deserted()

    def finish_if_deserted(self) -> None:
        """Its terminal may have been closed, or the power cut."""
        if (meeting := self.current()) is None:
            return
        facts = self._part(meeting, "facts").items()
        is_overdue = abs(time.time() - meeting.started_at.timestamp()) > 2 * ANSWER_SECONDS
        if "stopping" in facts or "begun" in facts or (meeting.live and is_overdue):
            quiet_for = time.time() - max(facts.get("stopping", time.time()), facts.get("heard_at", 0))
            with self.attending() as is_ours:
                if (is_ours or quiet_for > STALLED_SECONDS) and self.current() == meeting:
                    self.finish(meeting)

    @contextmanager
    def attending(self) -> Iterator[bool]:
        """Whether this caller, and no other, may transcribe or finish the meeting. It lapses with the process."""
        with (self._folder / "meeting.lock").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                yield False
            else:
                yield True

    def finish(self, meeting: Meeting) -> Reply:
        """Write the meeting's note, once, and only then forget all of it but the owner's cards."""
        self._workspace.writer.presence.require()
        with self._deck(meeting) as deck:
            if (ended := self.ending_of(meeting)) is None:
                reply = Reply(status=Status.IGNORED, text="Nothing was heard, so there is no meeting note.")
                if any(line.text for line in self.lines(meeting)):
                    text = self._minutes(meeting, deck.for_owner())
                    command = Command(id=meeting.id, text=f"End of {meeting.title}", sender=OWNER, door="meeting")
                    reply = self._workspace.writer.commit(command, partial(self._write, meeting, text))
                ended = Ended(meeting=meeting, ended_at=datetime.now().astimezone(), reply=reply)
                self._ended.put(meeting.id, ended.model_dump(mode="json"))
            self._forget(meeting)
        self._forget_settled(besides=meeting)
        return ended.reply

    def ended(self) -> list[Ended]:
        """The last meeting, and earlier ones that may have cards to settle. Newest first."""
        return sorted(map(Ended.model_validate, self._ended.items().values()), key=lambda one: one.ended_at)[::-1]

    def ending_of(self, meeting: Meeting) -> Ended | None:
        stored = self._ended.get(meeting.id)
        return Ended.model_validate(stored) if stored else None

    # Words

    def hear(self, meeting: Meeting, seconds: float, text: str, english: str | None = None) -> Line:
        return self.take_cue(meeting, Cue(seconds, text), english)

    def take_cue(self, meeting: Meeting, cue: Cue, english: str | None = None) -> Line:
        facts, last = self._part(meeting, "facts"), next(self.lines(meeting, -1), None)
        spots, flow = spots_in(replace(cue, text=english or cue.text), last.flow if last else Flow())
        number = last.number + 1 if last else 0
        said = {"seconds": cue.seconds, "text": cue.text, "speaker": cue.speaker, "english": english}
        line = Line.model_validate(said | {"number": number, "spots": spots, "flow": flow})
        self._part(meeting, "lines").put(str(number), line.model_dump(mode="json"))
        facts.put("length", number + 1)
        if facts.get("stopping"):
            facts.put("heard_at", time.time())
        return line

    def lines(self, meeting: Meeting, start: int = 0) -> Iterator[Line]:
        """From that line on; a negative start counts from the end."""
        stored, length = self._part(meeting, "lines"), self._part(meeting, "facts").get("length", 0)
        return map(Line.model_validate, filter(None, (stored.get(str(number)) for number in range(length)[start:])))

    # Cards and guests

    def cards(self, meeting: Meeting, guest: Guest | None = None) -> list[Card]:
        with self._deck(meeting) as deck:
            return deck.for_guest(guest) if guest else deck.for_owner()

    def decide(self, meeting: Meeting, card_id: str, *, accept: bool) -> Card:
        """The owner's decision, during the meeting or after it."""
        with self._deck(meeting) as deck:
            card = deck.find(card_id)
        state, result = "passed", ""
        if accept and card.does_something and card.state != "accepted":
            took_effect, result = deck.carry_out(card)
            state = "accepted" if took_effect else "open"
        with self._deck(meeting) as deck:
            if (card := deck.find(card_id)).state == "accepted":
                return card
            decided = deck.update(card, state=state, result=result)
            if (ended := self.ending_of(meeting)) and state != card.state:
                self._amend_note(ended, decided, card.state)
        return decided

    def take_choice(self, meeting: Meeting, guest: Guest, card_id: str, *, accept: bool) -> None:
        with self._deck(meeting) as deck:
            deck.take_choice(guest, card_id, accept=accept)

    def guests(self, meeting: Meeting) -> Guests:
        return Guests(self._part(meeting, "guests"), self._part(meeting, "visits"))

    @contextmanager
    def _deck(self, meeting: Meeting) -> Iterator[Deck]:
        with (self._folder / "cards.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield Deck(self._pipeline, meeting, partial(self._part, meeting), partial(self.lines, meeting))

    # The note

    def _minutes(self, meeting: Meeting, cards: list[Card]) -> str:
        self._workspace.vault.refresh()
        lines, view = list(self.lines(meeting)), self._workspace.view(Role.ROOM)
        speakers = [speaker_of(name, view) for name in dict.fromkeys(line.speaker for line in lines)]
        people = [*speakers, *(person for line in lines for person in people_in(line.english or line.text, view))]
        files = dict.fromkeys(person.file for person in people if person)
        return minutes(meeting, lines, cards, [self._workspace.vault.link_target(file) for file in files])

    def _write(self, meeting: Meeting, text: str, draft: Draft) -> Reply:
        name = f"{FOLDER}/{valid_name(f'{meeting.started_at:%Y-%m-%d %H.%M} {meeting.title}')}"
        files = (self._workspace.vault.note_file(f"{name}{ending}.md") for ending in ("", f" {meeting.id}"))
        file = next(file for file in files if draft.read(file) is None)
        draft.write(file, text)
        source = self._workspace.view(OWNER.role).source(file, (), 1, meeting.title)
        return Reply(status=Status.SAVED, text=f"The meeting's note is {file}.", sources=(source,))

    def _amend_note(self, ended: Ended, card: Card, former_state: str) -> None:
        def amend(draft: Draft) -> Reply:
            for source in ended.reply.sources:
                if text := draft.read(source.file):
                    draft.write(source.file, with_card_moved(text, card, former_state))
            return Reply(status=Status.DONE, text=f"Marked “{card.text}” as {card.state}.", sources=ended.reply.sources)

        with suppress(NotesError):  # the decision stands, even if the note can't be edited
            command = Command(text=f"A card of {ended.meeting.title}", sender=OWNER, door="meeting")
            self._workspace.writer.commit(command, amend)

    # Storage

    def _forget(self, meeting: Meeting) -> None:
        if self.current() == meeting:
            self._state.delete("current")
        for name in ("facts", "lines", "guests", "visits", "choices", "cards/words"):
            self._workspace.journal.forget_stores(f"meeting/{meeting.id}/{name}")

    def _forget_settled(self, besides: Meeting) -> None:
        for ended in (ended for ended in self.ended() if ended.meeting != besides):
            is_stale = datetime.now().astimezone() - ended.ended_at > CARDS_KEPT
            if is_stale or not any(card.is_unsettled for card in self.cards(ended.meeting)):
                self._workspace.journal.forget_stores(f"meeting/{ended.meeting.id}/")
                self._ended.delete(ended.meeting.id)

    def _part(self, meeting: Meeting, name: str) -> Store:
        return self._workspace.journal.store(f"meeting/{meeting.id}/{name}")
