"""`POST /sms`: text messages, by way of Twilio."""

import base64
import hmac
import re
from urllib.parse import urlsplit
from xml.sax.saxutils import escape

from flask import Blueprint, Response, request
from werkzeug.exceptions import BadRequest, Forbidden

from notes_connector.config.secrets import Secrets
from notes_connector.config.settings import Settings
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Command, Role
from notes_connector.pipeline.pipeline import Pipeline
from webhook.access.household import sender_named
from webhook.http.limits import RateLimit
from webhook.plain_text import shorten, with_choices
from webhook.secret_names import TWILIO_AUTH_TOKEN, TWILIO_SHARED_KEY

LONGEST_MESSAGE = 1600
NO_PICTURES = "Pictures sent by text aren't saved; send them by Telegram."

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
    settings, secrets = pipeline.workspace.settings, pipeline.workspace.secrets
    people = {_digits(number): person for number, person in settings.sms.numbers.items()}

    @routes.post("/sms")
    def sms() -> Response:
        if not _is_signed(settings, secrets):
            raise Forbidden("The signature doesn't match. Check the auth token and the public URL.")
        number, message_id = _digits(request.form.get("From", "")), request.form.get("MessageSid")
        if not number or number not in people:
            return _twiml("")
        limit.admit(f"sms/{number}")
        if not message_id:
            raise BadRequest("The form has no MessageSid.")
        lines = []
        if text := request.form.get("Body", "").strip():
            sender = sender_named(people[number], Role.SMS)
            command = Command(text=text, sender=sender, door="sms", conversation=number, repeat_key=message_id)
            lines.append(with_choices(pipeline.submit(command, settings.webhook.wait_seconds)))
        if request.form.get("NumMedia", "0") != "0":
            lines.append(NO_PICTURES)
        return _twiml("\n".join(lines))

    return routes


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


def _twiml(text: str) -> Response:
    words = escape(shorten(_NOT_IN_XML.sub("", text), LONGEST_MESSAGE))
    message = f"<Message>{words}</Message>" if words else ""
    return Response(f'<?xml version="1.0" encoding="UTF-8"?><Response>{message}</Response>', mimetype="text/xml")
