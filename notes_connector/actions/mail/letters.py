"""Reads a request to write a mail: who it is for, and what it says."""

import re
import textwrap

from notes_connector.actions.action_plans import Letter, MailDraftPlan, MailSearchPlan, MailSendPlan
from notes_connector.actions.mail.account import mail_account
from notes_connector.actions.mail.smtp import message_id
from notes_connector.actions.open_request import Missing, Need
from notes_connector.actions.phrasings import capitalised, split_names, trim, wording
from notes_connector.actions.request import Request
from notes_connector.core.errors import NotesError
from notes_connector.memory.resolver import find_people
from notes_connector.text.phrases import Slots

# What was said after "saying", "asking if" and so on, and the sentence that the mail makes of it.
_BODIES = {
    "body": "{}",
    "request": "please {}",
    "wondering": "I would like to know if {}",
    "thanks": "thank you {}",
    "question": "{}?",
}


def read(request: Request) -> Letter:
    mail_account(request.workspace.settings.mail, request.workspace.secrets)  # say so before asking anything
    slots = wording().whole("letter", request.text) or wording().whole("loose_letter", request.text) or {}
    if "forward" in slots:
        raise NotesError("I don't forward mail.", "Ask me to write a new one, or forward it from your mail program.")
    if "last_draft" in slots:
        return _last_draft(request)
    names = split_names(trim(request.answer(Need.TO) or slots.get("to", ""), "giving_an_address", "thanks"))
    body = _as_sentence(request.answer(Need.BODY) or "") or _body(slots)
    if not body and "subject" not in slots and len(names) == 1 and not request.answer(Need.TO):
        names[0], body = _name_and_words(names[0], request)
    if "reply" in slots and not names and (search := _last_search(request)):
        names = [search.sender] if search.sender else []
    if not names and "reply" not in slots:
        raise Missing(Need.TO, "Who is it for?")
    if not body and not ("draft" in slots and "subject" in slots):
        raise Missing(Need.BODY, "What should it say?")
    return (MailDraftPlan if "draft" in slots else MailSendPlan)(
        to=tuple(re.sub(r"['’]s$", "", name) for name in names),
        cc=tuple(split_names(slots.get("cc", ""))),
        subject=capitalised(slots.get("subject", "").rstrip(" .")),
        body=body,
        reply="reply" in slots,
        everyone="everyone" in slots,
    )


def subject_from(body: str) -> str:
    return textwrap.shorten(re.split(r"(?<=[.!?])\s|\n", body)[0].rstrip("."), 60, placeholder="…")


def _body(slots: Slots) -> str:
    if you := slots.get("you"):
        return _as_sentence(
            f"{you['verb']} you {you.get('then', '')} {slots['question'].rstrip('.?')}?".replace("  ", " ")
        )
    name = next((name for name in _BODIES if name in slots), None)
    if name is None:
        return ""
    return _as_sentence(_BODIES[name].format(slots[name].rstrip(".?") if name == "question" else slots[name]))


def _as_sentence(words: str) -> str:
    words = words.strip()
    if quoted := re.fullmatch(r"[\"“'‘](.*)[\"”'’]\.?", words, re.DOTALL):
        words = quoted[1].strip()
    words = capitalised(re.sub(r"(?<!\S)i(?=$|[ '’])", "I", words))
    return f"{words}." if words[-1:].isalnum() and not re.search(r"[@/]\S*$", words) else words


def _name_and_words(said: str, request: Request) -> tuple[str, str]:
    """In "email tom running late", only the vault can tell where the name ends."""
    words = said.split()
    if len(words) > 2 and not said.istitle() and "at" not in words[:4]:
        for length in (3, 2, 1):
            name = " ".join(words[:length])
            if (request.turn.view.people_named(name) or (length == 2 and words[0] == "my")) and find_people(
                name, request.turn
            ).candidates:
                return name, _as_sentence(" ".join(words[length:]))
    return said, ""


def _last_search(request: Request) -> MailSearchPlan | None:
    plans = (plan for entry in request.turn.recent if entry.reply for plan in entry.reply.plans)
    return next((MailSearchPlan.model_validate(plan) for plan in plans if plan.get("type") == "mail_search"), None)


def _last_draft(request: Request) -> MailSendPlan:
    if not (done := request.last_done(MailDraftPlan)):
        raise NotesError("There is no draft in this conversation to send.", "Say who to write to, and what.")
    draft, command_id = done
    account = mail_account(request.workspace.settings.mail, request.workspace.secrets)
    return MailSendPlan(**draft.model_dump(exclude={"type"}), draft=message_id(account, command_id))
