"""Opens the calendar that the settings name."""

from collections.abc import Sequence
from dataclasses import replace

from notes_connector.actions.calendar.events import Calendar, Event
from notes_connector.actions.calendar.series import Owner
from notes_connector.actions.calendar.vault_file import VaultFile
from notes_connector.actions.connections import tls_context
from notes_connector.actions.request import Request
from notes_connector.core.errors import NotesError
from notes_connector.core.rights import Permission, Rights
from notes_connector.vault.workspace import Workspace


def open_calendar(workspace: Workspace) -> Calendar:
    settings, secrets = workspace.settings.calendar, workspace.secrets
    user = settings.caldav_user or ""
    owner = Owner(workspace.settings.zone, workspace.settings.mail.address or (user if "@" in user else None))
    if settings.caldav_url:
        from notes_connector.actions.calendar import caldav

        if not user or not (password := secrets.get(caldav.PASSWORD)):
            raise NotesError("The CalDAV user name or password isn't set up.", caldav.SET_UP)
        return caldav.CalDav(caldav.Server(settings.caldav_url, user, password, tls_context(settings.ca_file)), owner)
    if settings.google_client_id:
        from notes_connector.actions.calendar.google import GoogleCalendar
        from notes_connector.actions.calendar.google_login import CLIENT_SECRET, REFRESH_TOKEN, SIGN_IN, Client

        if not (secret := secrets.get(CLIENT_SECRET)) or not (token := secrets.get(REFRESH_TOKEN)):
            raise NotesError("Google Calendar isn't signed in.", SIGN_IN)
        return GoogleCalendar(Client(settings.google_client_id, secret), token, settings.google_calendar, owner.zone)
    return VaultFile(workspace, owner)


def calendar_for(request: Request) -> Calendar:
    calendar = open_calendar(request.workspace)
    if isinstance(calendar, VaultFile) and not request.turn.view.can_see(request.workspace.settings.calendar.file):
        raise NotesError("The calendar isn't open from here.", "Ask on the web page or at the terminal.")
    return calendar


def as_seen(events: Sequence[Event], rights: Rights) -> list[Event]:
    """An event marked private shows only its time to those who may not see private notes."""
    hide = Permission.PRIVATE not in rights
    return [replace(event, title="Private event", place="") if hide and event.private else event for event in events]
