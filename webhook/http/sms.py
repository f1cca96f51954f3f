"""`POST /sms`: text messages, by way of Twilio."""

import base64
import hmac
import re
from datetime import datetime, timedelta
from urllib.parse import urlsplit
from xml.sax.saxutils import escape, quoteattr

from flask import Blueprint, Response, request
from werkzeug.exceptions import BadRequest, Forbidden

from notes_connector.api import Pipeline, Workspace
from notes_connector.config.secrets import Secrets
from notes_connector.config.settings import Settings
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Command, Notice, Reply, Role
from webhook.access.household import OWNER, sender_named
from webhook.http.limits import RateLimit
from webhook.plain_text import shorten, with_choices
from webhook.secret_names import TWILIO_AUTH_TOKEN, TWILIO_SHARED_KEY

LONGEST_MESSAGE = 1600
NO_PICTURES = "Pictures sent by text aren't saved; send them by Telegram."
UNREGISTERED = (
    "US carriers block texts from a Twilio number that isn't registered for A2P 10DLC, as personal ones can't be."
)
UNSUBSCRIBED = (
    "Twilio takes that word as a wish to unsubscribe, and now blocks my replies. Text START to get them again."
)
REDIRECTED_REPLY_LASTS = timedelta(days=1)

_OPT_OUTS = {"stop", "stopall", "unsubscribe", "cancel", "end", "quit", "revoke", "optout"}
_FOR_TWILIO = {"start", "unstop"}
_BLOCKS = {"30034": UNREGISTERED, "21610": "That number has unsubscribed. Text START from it to get replies again."}
_DIGESTS = {"HMAC_SHA1": "sha1", "HMAC_SHA256": "sha256"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def sms_url(settings: Settings, secrets: Secrets) -> str:
    """The address that Twilio calls and signs. Raises NotesError while SMS is only half set up."""
    base = settings.sms.public_url or settings.ngrok.url
    if not base:
        raise NotesError("Twilio has no address to call.", "Set ngrok.domain or sms.public_url in config.toml.")
    if not (secrets.get(TWILIO_AUTH_TOKEN) or secrets.get(TWILIO_SHARED_KEY)):
        raise NotesError("Twilio's auth token is missing.", f"Put {TWILIO_AUTH_TOKEN} in {secrets.path}.")
    return base.rstrip("/").removesuffix("/sms") + "/sms"


def sms_routes(pipeline: Pipeline, limit: RateLimit) -> Blueprint:
    routes = Blueprint("sms", __name__)
    workspace = pipeline.workspace
    settings, secrets = workspace.settings, workspace.secrets
    people = {_digits(number): person for number, person in settings.sms.numbers.items()}

    @routes.post("/sms")
    def sms() -> Response:
        if not _is_signed(settings, secrets):
            raise Forbidden("The signature doesn't match. Check the auth token and the public URL.")
        if about := request.args.get("reply"):
            _note_delivery(workspace, about)
            return _twiml("")
        number, message_id = _digits(request.form.get("From", "")), request.form.get("MessageSid")
        if not number or number not in people:
            return _twiml("")
        limit.admit(f"sms/{number}")
        if not message_id:
            raise BadRequest("The form has no MessageSid.")
        lines, callback, sender = [], "", sender_named(people[number], Role.SMS)
        text = request.form.get("Body", "").strip()
        keyword = text.lower().rstrip(".!")
        if keyword in _OPT_OUTS:
            _by_another_door(workspace, f"sms/opt-out/{message_id}", UNSUBSCRIBED, sender.name)
            text = text if keyword in ("stop", "cancel") else ""  # these two also answer a question with no
        if text and keyword not in _FOR_TWILIO:
            command = Command(text=text, sender=sender, door="sms", conversation=number, repeat_key=message_id)
            reply = pipeline.submit(command, settings.webhook.wait_seconds)
            lines.append(_worded(reply))
            callback = f"{sms_url(settings, secrets)}?reply={reply.id}"
        if request.form.get("NumMedia", "0") != "0":
            lines.append(NO_PICTURES)
        return _twiml("\n".join(lines), callback)

    return routes


def last_block(workspace: Workspace) -> str:
    """Why the last reply wasn't delivered, if it wasn't."""
    return str(workspace.journal.store("sms").get("block", ""))


def _worded(reply: Reply) -> str:
    """ "Cancel the dentist?" would otherwise be answered with "cancel", which unsubscribes."""
    return f"{reply.text} Reply yes or no." if reply.choices == ("Yes", "No") else with_choices(reply)


def _note_delivery(workspace: Workspace, command_id: str) -> None:
    """Twilio reports on each reply. One that was blocked goes by another door."""
    status, code = request.form.get("MessageStatus"), _digits(request.form.get("ErrorCode", ""))
    store, entry = workspace.journal.store("sms"), workspace.journal.entry(command_id)
    if status == "delivered" and last_block(workspace):
        store.delete("block")
    if status not in ("failed", "undelivered") or entry is None or entry.command.door != "sms":
        return
    block = _BLOCKS.get(code, f"Twilio's error code is {code or 'not given'}.")
    if block != last_block(workspace):
        store.put("block", block)
        text = f"My replies by text aren't being delivered, so they come by Telegram or the web page. {block}"
        _by_another_door(workspace, f"sms/block/{command_id}", text, OWNER)
    if reply := entry.reply:  # one that is late takes this way of its own accord, under the same key
        _by_another_door(workspace, f"reply/{reply.id}/{reply.status}", reply.text, entry.command.sender.name, reply)


def _by_another_door(workspace: Workspace, key: str, text: str, person: str, reply: Reply | None = None) -> None:
    until = datetime.now().astimezone() + REDIRECTED_REPLY_LASTS
    workspace.journal.outbox.put(
        Notice(key=key, text=text, kind="reply", recipient=person, doors=("sms",), reply=reply, expires_at=until)
    )


def _is_signed(settings: Settings, secrets: Secrets) -> bool:
    """The request's own Host and X-Forwarded headers are the caller's to choose, so the URL comes from the config."""
    try:
        public = urlsplit(sms_url(settings, secrets))._replace(query=request.query_string.decode("latin-1"))
    except NotesError:
        return False
    signing = request.headers.get("X-Twilio-Webhooks-Signature-Settings", "")
    algorithm = re.search(r"algorithm=\s*(\w+)", signing)
    digest = _DIGESTS.get(algorithm[1].upper() if algorithm else "HMAC_SHA1")
    key = secrets.get(TWILIO_SHARED_KEY if signing else TWILIO_AUTH_TOKEN)
    if not key or not digest:
        return False
    form = request.form
    fields = "".join(name + value for name in sorted(form) for value in sorted(set(form.getlist(name))))
    offered = request.headers.get("X-Twilio-Signature", "").encode()
    # Twilio sometimes signs the URL with its port and sometimes without.
    port = public.port or (443 if public.scheme == "https" else 80)
    urls = (public._replace(netloc=f"{public.hostname}{suffix}").geturl() for suffix in ("", f":{port}"))
    expected = (base64.b64encode(hmac.digest(key.encode(), (url + fields).encode(), digest)) for url in urls)
    return any(hmac.compare_digest(signature, offered) for signature in expected)


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number)


def _twiml(text: str, callback: str = "") -> Response:
    words = escape(shorten(_NOT_IN_XML.sub("", text), LONGEST_MESSAGE))
    reporting = f" action={quoteattr(callback)}" if callback else ""
    message = f"<Message{reporting}>{words}</Message>" if words else ""
    return Response(f'<?xml version="1.0" encoding="UTF-8"?><Response>{message}</Response>', mimetype="text/xml")
