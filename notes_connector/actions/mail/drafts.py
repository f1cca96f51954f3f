"""Drafts, sends and replies."""

import re
from contextlib import suppress

from notes_connector.actions.action_plans import Letter, MailSearchPlan, MailSendPlan
from notes_connector.actions.contacts import require_addresses, with_addresses
from notes_connector.actions.mail import mail_search
from notes_connector.actions.mail.account import Account, mail_account
from notes_connector.actions.mail.letters import subject_from
from notes_connector.actions.mail.mailbox import open_mailbox
from notes_connector.actions.mail.smtp import STORE, compose, send_once
from notes_connector.actions.request import Request, changed
from notes_connector.core.descriptions import listed
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Reply, Status
from notes_connector.core.plans import ActionPlan
from notes_connector.core.rights import Permission


def complete(plan: Letter, request: Request) -> ActionPlan:
    account = mail_account(request.workspace.settings.mail, request.workspace.secrets)
    if plan.reply:
        plan = _in_thread(plan, account, request)
    if not plan.to:
        raise NotesError("The mail is for nobody.", "Say who it is for.")
    return with_addresses(changed(plan, subject=plan.subject or subject_from(plan.body)), request)


def _in_thread(plan: Letter, account: Account, request: Request) -> Letter:
    if Permission.MAIL not in request.turn.rights:
        raise NotesError("A reply means reading your mail, which I can't do from here.", "Ask for a new mail instead.")
    sender = next(iter(plan.to), None)
    with open_mailbox(account) as mailbox:
        mails = mail_search.find(MailSearchPlan(sender=sender), mailbox, request)
        if not mails or not mails[0].reply_to:
            whose = f" from {sender}" if sender else ""
            raise NotesError(f"Your inbox has no mail{whose} to reply to.", "Ask for a new mail instead.")
        mail, thread = mails[0], mailbox.thread_of(mails[0])
    taken = {address.lower() for address in (account.address, *mail.reply_to)}
    others = [address for address in mail.others if plan.everyone and address.lower() not in taken]
    return changed(
        plan,
        to=(*mail.reply_to, *plan.to[1:]),
        cc=(*plan.cc, *others),
        subject=f"Re: {re.sub(r'(?i)^(re: *)+', '', mail.subject)}",
        thread=thread,
        reply=False,
        everyone=False,
    )


def carry_out(plan: Letter, request: Request) -> Reply:
    workspace, recipients = request.workspace, (*plan.to, *plan.cc)
    account = mail_account(workspace.settings.mail, workspace.secrets)
    require_addresses(recipients)
    message = compose(account, plan, request.turn.command.id)
    named = f"“{plan.subject}” to {listed(recipients)}"
    if not isinstance(plan, MailSendPlan):
        with open_mailbox(account) as mailbox:
            mailbox.save_draft(message)
        return Reply(status=Status.DONE, text=f"Saved {named} in Drafts. It hasn't been sent.")
    send_once(account, message, recipients, workspace.journal.store(STORE))
    with suppress(NotesError), open_mailbox(account) as mailbox:
        mailbox.save_sent(message)
        if plan.draft:
            mailbox.remove_draft(plan.draft)
        return Reply(status=Status.DONE, text=f"Sent {named}.")
    return Reply(status=Status.DONE, text=f"Sent {named}, but I couldn't file a copy in Sent.")
