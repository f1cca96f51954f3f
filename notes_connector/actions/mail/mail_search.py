"""Searches the inbox and sums up what it finds."""

import re
import textwrap
from datetime import datetime

from notes_connector.actions.action_plans import MailSearchPlan
from notes_connector.actions.contacts import address_in, addresses_of
from notes_connector.actions.mail.account import mail_account
from notes_connector.actions.mail.mailbox import Mail, Mailbox, Search, open_mailbox
from notes_connector.actions.phrasings import counted, mentions, trim, wording
from notes_connector.actions.request import Request
from notes_connector.actions.titles import telling_words
from notes_connector.core.messages import Reply, Status
from notes_connector.memory.resolver import find_people
from notes_connector.text.names import fold
from notes_connector.text.when.spoken_times import spell, spell_days, spell_time

MOST_SUMMED_UP = 3


def read(request: Request) -> MailSearchPlan:
    mail_account(request.workspace.settings.mail, request.workspace.secrets)  # say so before asking anything
    when = request.when(request.text, past=True)
    slots = wording().whole("searching", when.rest) or {}
    return MailSearchPlan(
        sender=trim(re.sub(r"['’]s$", "", slots.get("sender", "")), "article", "sent") or None,
        about=trim(slots.get("about", ""), "determiner", "sent") or None,
        first_day=when.day,
        last_day=when.last_day,
        unread=mentions("unread", when.rest),
        read_out=mentions("read_out", when.rest),
    )


def carry_out(plan: MailSearchPlan, request: Request) -> Reply:
    workspace = request.workspace
    with open_mailbox(mail_account(workspace.settings.mail, workspace.secrets)) as mailbox:
        mails = find(plan, mailbox, request)
        if mails and plan.read_out:
            return Reply(status=Status.ANSWERED, text=_line(mails[0], mailbox.text_of(mails[0]), 1500, request.now))
        lines = [_line(mail, mailbox.text_of(mail), 160, request.now) for mail in mails[:MOST_SUMMED_UP]]
        return Reply(status=Status.ANSWERED, text="\n".join([_overview(plan, mails, mailbox.cut_short), *lines]))


def find(plan: MailSearchPlan, mailbox: Mailbox, request: Request) -> list[Mail]:
    senders = _senders(plan.sender, request) if plan.sender else []
    first, last = plan.first_day, plan.last_day or plan.first_day
    words = [word for word in re.findall(r"[\w@.'-]+", plan.about or "") if telling_words(word)]
    found = mailbox.find(Search(senders, words or [plan.about] if plan.about else [], first, last, plan.unread))
    days = {mail: mail.received.astimezone(request.now.tzinfo).date() for mail in found}
    return [
        mail
        for mail, day in days.items()
        if (first or day) <= day <= (last or day) and (not senders or any(_is_from(mail, one) for one in senders))
    ]


def _senders(said: str, request: Request) -> list[str]:
    """A known person is looked for by their addresses, so that another Tom's mail isn't taken for theirs."""
    if address := address_in(said):
        return [address]
    if person := find_people(said, request.turn).person:
        return addresses_of(person, request.turn.view) or [person.name]
    return list(dict.fromkeys([said, said.replace(" ", "")]))


def _is_from(mail: Mail, sender: str) -> bool:
    """Servers match any part of a word, and would find Tom in "Customer care"."""
    if "@" in sender:
        return mail.address.lower() == sender.lower()
    return f" {fold(sender)} " in f" {fold(mail.name)} {' '.join(re.split(r'[^a-z0-9]', mail.address.lower()))} "


def _overview(plan: MailSearchPlan, mails: list[Mail], cut_short: bool) -> str:
    unread = sum(mail.unread for mail in mails)
    parts = [
        "You have at least" if cut_short and mails else "You have",
        counted(len(mails), "unread mail" if plan.unread else "mail"),
        plan.sender and f"from {plan.sender}",
        plan.about and f"about {plan.about}",
        "in your inbox",
        f"dated {spell_days(plan.first_day, plan.last_day)}" if plan.first_day else "",
    ]
    overview = " ".join(filter(None, parts)) + (f", {unread} unread." if unread and not plan.unread else ".")
    if len(mails) > MOST_SUMMED_UP:
        return f"{overview} The newest:"
    return f"{overview} I searched only the newest mail." if cut_short else overview


def _line(mail: Mail, text: str, width: int, now: datetime) -> str:
    received = mail.received.astimezone(now.tzinfo)
    day = f"today at {spell_time(received.time())}" if received.date() == now.date() else spell(received.date())
    words = f": {_shortened(text, width)}" if text else "."
    return f"From {_shortened(mail.name, 60)}, {day}, “{_shortened(mail.subject, 120) or 'no subject'}”{words}"


def _shortened(text: str, width: int) -> str:
    """Cuts between words, in the scripts that have spaces between them."""
    return text if len(text) <= width else f"{textwrap.wrap(text[: width + 1], width)[0]}…"
