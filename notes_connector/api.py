"""`Notes`, the public Python API, and all that the doors and the appliance may use of the rooms."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

from notes_connector.core.messages import Command, Reply

if TYPE_CHECKING:
    from notes_connector.actions.address_book.card_notes import NEW_NOTE, Importer, PlannedNote
    from notes_connector.actions.address_book.vcards import BrokenCard, Contact, read_cards
    from notes_connector.actions.calendar import caldav, google_login
    from notes_connector.actions.calendar.calendars import open_calendar
    from notes_connector.actions.calendar.google_login import Client, SignIn
    from notes_connector.actions.connections import tls_context
    from notes_connector.actions.contacts import ADDRESS
    from notes_connector.actions.mail import account
    from notes_connector.actions.mail.account import mail_account
    from notes_connector.actions.mail.mailbox import open_mailbox
    from notes_connector.actions.mail.smtp import open_smtp
    from notes_connector.actions.reminders.clock import is_clock_right
    from notes_connector.actions.reminders.due_tasks import DueTask
    from notes_connector.actions.weather.open_meteo import forecast, towns_called
    from notes_connector.journal.entries import Entry
    from notes_connector.journal.outbox import Outbox
    from notes_connector.journal.store import Store
    from notes_connector.llm.exchange import calls_today
    from notes_connector.llm.probe import no_model, offered_models, try_llm
    from notes_connector.meetings import cues
    from notes_connector.meetings.cues import read_cues
    from notes_connector.meetings.guests import is_following
    from notes_connector.meetings.highlights import may_raise_a_card
    from notes_connector.meetings.meeting_records import Card, Guest, Line, Meeting
    from notes_connector.meetings.meetings import Meetings
    from notes_connector.memory.name_sounds import FAINT, SAME, WORD, SoundMatcher, matcher_for
    from notes_connector.memory.resolver import find_people
    from notes_connector.parse.labels import Act, Attribute, Intent
    from notes_connector.parse.parser import parse
    from notes_connector.pipeline.inbox import inboxes
    from notes_connector.pipeline.pipeline import Pipeline
    from notes_connector.pipeline.vanished import missing_lines, where_it_was
    from notes_connector.recall.overview import overdue_people, overview_of
    from notes_connector.recall.search.reader import shared_reader
    from notes_connector.recall.search.reranker import shared_reranker
    from notes_connector.vault.backups import make_backup, restore_backup
    from notes_connector.vault.new_notes import OUR_TEMPLATE
    from notes_connector.vault.notes import read_text
    from notes_connector.vault.turn import Turn
    from notes_connector.vault.vault import Vault
    from notes_connector.vault.view import Note, View
    from notes_connector.vault.workspace import Workspace, find_vault
    from notes_connector.vault.writer import atomic
    from notes_connector.vault.writer.atomic import ChangedMeanwhile

# Each is imported on first use, so that a subcommand loads only the rooms that it needs.
NAMES_BY_HOME = {
    "actions.address_book.card_notes": "Importer NEW_NOTE PlannedNote",
    "actions.address_book.vcards": "BrokenCard Contact read_cards",
    "actions.calendar": "caldav google_login",
    "actions.calendar.calendars": "open_calendar",
    "actions.calendar.google_login": "Client SignIn",
    "actions.connections": "tls_context",
    "actions.contacts": "ADDRESS",
    "actions.mail": "account",
    "actions.mail.account": "mail_account",
    "actions.mail.mailbox": "open_mailbox",
    "actions.mail.smtp": "open_smtp",
    "actions.reminders.clock": "is_clock_right",
    "actions.reminders.due_tasks": "DueTask",
    "actions.weather.open_meteo": "forecast towns_called",
    "journal.entries": "Entry",
    "journal.outbox": "Outbox",
    "journal.store": "Store",
    "llm.exchange": "calls_today",
    "llm.probe": "no_model offered_models try_llm",
    "meetings": "cues",
    "meetings.cues": "read_cues",
    "meetings.guests": "is_following",
    "meetings.highlights": "may_raise_a_card",
    "meetings.meeting_records": "Card Guest Line Meeting",
    "meetings.meetings": "Meetings",
    "memory.name_sounds": "FAINT SAME SoundMatcher WORD matcher_for",
    "memory.resolver": "find_people",
    "parse.labels": "Act Attribute Intent",
    "parse.parser": "parse",
    "pipeline.inbox": "inboxes",
    "pipeline.pipeline": "Pipeline",
    "pipeline.vanished": "missing_lines where_it_was",
    "recall.overview": "overdue_people overview_of",
    "recall.search.reader": "shared_reader",
    "recall.search.reranker": "shared_reranker",
    "vault.backups": "make_backup restore_backup",
    "vault.new_notes": "OUR_TEMPLATE",
    "vault.notes": "read_text",
    "vault.turn": "Turn",
    "vault.vault": "Vault",
    "vault.view": "Note View",
    "vault.workspace": "Workspace find_vault",
    "vault.writer": "atomic",
    "vault.writer.atomic": "ChangedMeanwhile",
}
_HOMES = {name: home for home, names in NAMES_BY_HOME.items() for name in names.split()}

if not TYPE_CHECKING:  # or a misspelt name would pass

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"notes_connector.{_HOMES[name]}", fromlist=[name]), name)


class Notes:
    """A vault, opened with the owner's rights.

    `vault` and `home` default to the environment and the config, as on the command line. Opening raises
    NotesError for a bad config or journal; after that, every problem is a reply with the status `error`.
    """

    def __init__(
        self, vault: str | os.PathLike[str] | None = None, *, home: str | os.PathLike[str] | None = None
    ) -> None:
        from notes_connector.pipeline.pipeline import Pipeline
        from notes_connector.vault.workspace import Workspace

        self._pipeline = Pipeline(Workspace.open(vault, home))

    def say(self, text: str, *, conversation: str = "", dry_run: bool = False) -> Reply:
        """Remember, answer or act on one sentence."""
        return self._pipeline.handle(Command(text=text, conversation=conversation, dry_run=dry_run))

    def apply(self, plan: Mapping[str, Any], *, dry_run: bool = False) -> Reply:
        """Carry out one plan exactly as given."""
        return self._pipeline.handle(Command(plans=(dict(plan),), dry_run=dry_run))

    def close(self) -> None:
        self._pipeline.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
