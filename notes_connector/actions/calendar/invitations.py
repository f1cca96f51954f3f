"""Mails the guests about a change, where the calendar's server doesn't."""

from collections.abc import Sequence

from notes_connector.actions.action_plans import MailSendPlan
from notes_connector.actions.calendar.events import Add, Calendar, Cancel, Change, Invite, Move
from notes_connector.actions.calendar.series import NotOurs
from notes_connector.actions.mail.account import mail_account
from notes_connector.actions.mail.smtp import STORE, UnknownOutcome, compose, send_once
from notes_connector.actions.request import Request
from notes_connector.core.descriptions import listed


def tell_guests(changes: Sequence[Change], calendar: Calendar, request: Request) -> str:
    """What came of it. This goes before the change is written, so that a retry finishes both."""
    outcomes = [_tell(change, calendar, request) for change in changes if _told(change)]
    return " ".join(dict.fromkeys(outcomes))


def _told(change: Change) -> tuple[str, ...]:
    return change.guests if isinstance(change, Invite) else change.event.guests


def _tell(change: Change, calendar: Calendar, request: Request) -> str:
    workspace, guests = request.workspace, _told(change)
    try:
        invitation = calendar.invitation(change)
    except NotOurs:
        if isinstance(change, Invite):
            raise
        return f"{listed(guests)} organises it, and hasn't been told."
    if invitation is None:
        return f"The calendar's server tells {listed(guests)}."
    if not workspace.settings.mail.address:
        return f"Nothing was sent to {listed(guests)}, as mail isn't set up: run `inmynotes setup --only actions`."
    account = mail_account(workspace.settings.mail, workspace.secrets)
    event = change.to if isinstance(change, Move) else change.event
    news = {Add: "Invitation", Invite: "Invitation", Move: "Moved", Cancel: "Cancelled"}[type(change)]
    body = "\n".join(filter(None, [event.title, f"{event.when} ({event.start.tzinfo})", event.place]))
    letter = MailSendPlan(to=guests, subject=f"{news}: {event.title}", body=body)
    message = compose(account, letter, f"{request.turn.command.id}/{event.key}")
    method = "CANCEL" if b"METHOD:CANCEL" in invitation.splitlines() else "REQUEST"
    message.add_alternative(invitation.decode(), subtype="calendar", params={"method": method})
    try:
        send_once(account, message, guests, workspace.journal.store(STORE))
    except UnknownOutcome as error:
        return str(error)
    return f"I mailed {listed(guests)}."
