"""Texts as Twilio posts them, signed by Twilio's own package."""

from itertools import count
from xml.etree.ElementTree import fromstring

from twilio.request_validator import RequestValidator

AUTH_TOKEN = "twilio-auth-token-for-tests"
PUBLIC_URL = "https://notes.example/sms"
OWNER_NUMBER, MEMBER_NUMBER = "+15005550006", "+15005550007"
SETTINGS = {
    "sms.public_url": "https://notes.example",
    "sms.numbers": {"+1 500 555 0006": "owner", MEMBER_NUMBER: "Ines"},
}

_ids = count()


def text_to(
    doors, body, *, signed_for=PUBLIC_URL, key=AUTH_TOKEN, algorithm=None, query="", headers=(), at=None, **more
):
    form = {"MessageSid": f"SM{next(_ids):032}", "From": OWNER_NUMBER, "Body": body, "NumMedia": "0"} | more
    signature = {"X-Twilio-Signature": RequestValidator(key).compute_signature(signed_for, form, algorithm)}
    return doors.client.post(f"{at or doors.url}/sms{query}", data=form, headers=signature | dict(headers))


def report_on(doors, response, status, code=None):
    """What Twilio posts to the `action` of a reply's Message, once it knows what became of it."""
    callback = fromstring(response.content)[0].attrib["action"]
    more = {"From": "+15005550001", "To": OWNER_NUMBER, "MessageStatus": status} | ({"ErrorCode": code} if code else {})
    return text_to(doors, "", signed_for=callback, query=callback.removeprefix(PUBLIC_URL), **more)
