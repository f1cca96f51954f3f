"""Logs in to the mail and calendar servers that are set up, and checks what reminders rest on."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from notes_connector.api import Workspace, is_clock_right
from notes_connector.core.errors import NotesError
from pi.doctor.findings import Finding, failure, ok, warning


def check(workspace: Workspace) -> Iterator[Finding]:
    settings = workspace.settings
    if settings.reminders.wait_for_clock and not is_clock_right():
        yield warning("Reminders are held, as the clock hasn't been synced.", "Run `sudo timedatectl set-ntp true`.")
    yield ok(f"Dates and times are read in the zone {settings.zone.key}.")
    mail = [("Reading mail", _reading), ("Sending mail", _sending)] if settings.mail.address else []
    for what, attempt in [*mail, ("The calendar", _calendar), *[("The weather", _weather)] * settings.weather.is_on]:
        try:
            yield ok(attempt(workspace))
        except NotesError as error:
            yield failure(f"{what}: {error.cause}", error.remedy)


def _reading(workspace: Workspace) -> str:
    from notes_connector.api import mail_account, open_mailbox

    account = mail_account(workspace.settings.mail, workspace.secrets)
    with open_mailbox(account):
        return f"Logged in to {account.imap.host} to read mail."


def _sending(workspace: Workspace) -> str:
    from notes_connector.api import mail_account, open_smtp

    account = mail_account(workspace.settings.mail, workspace.secrets)
    with open_smtp(account):
        return f"Logged in to {account.smtp.host} to send mail."


def _weather(workspace: Workspace) -> str:
    from notes_connector.api import forecast

    forecast(workspace.settings.weather)
    return "Open-Meteo gave the forecast."


def _calendar(workspace: Workspace) -> str:
    from notes_connector.api import open_calendar

    settings, now = workspace.settings.calendar, datetime.now(workspace.settings.zone)
    open_calendar(workspace).between(now, now + timedelta(1))
    where = (
        "on the CalDAV server"
        if settings.caldav_url
        else "at Google"
        if settings.google_client_id
        else f"in {settings.file}"
    )
    return f"The calendar is {where}."
