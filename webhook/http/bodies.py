"""Reads the body of `POST /command` as phone tools really send it, which is seldom as its Content-Type says."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote, unquote_plus

from werkzeug.exceptions import BadRequest
from werkzeug.wrappers import Request

from notes_connector.core.files import decode_text

EXAMPLE = 'Send {"text": "Tom likes figs"}, the form field text, or plain text.'
LONGEST_CONVERSATION = 200
_MOST_LATER_QUOTES = 32  # how far from the end the closing quote of a broken "text" is looked for

_OPENS_OBJECT = re.compile(r'\{\s*["}]')
_OPENS_TEXT = re.compile(r'"text"\s*:\s*"')
_MAY_CLOSE_TEXT = re.compile(r'"(?=\s*[,}])')
_LOOKS_LIKE_A_FIELD = re.compile(r'"\w+"\s*:\s*["\d[{]')
_FIELD_NAME = r"[A-Za-z_][\w.-]*="


@dataclass(frozen=True)
class Body:
    text: str
    conversation: str = ""
    notify: bool = False  # the caller can't show the reply, so it should reach the sender another way


def read_body(request: Request) -> Body:
    """Raises BadRequest with the cause."""
    fields = request.form if request.mimetype == "multipart/form-data" else _fields(_decode(request), request.mimetype)
    text, conversation = fields.get("text"), fields.get("conversation")
    if text is None:
        raise BadRequest(f'The body has no "text". {EXAMPLE}')
    if not isinstance(text, str):
        raise BadRequest(f'"text" must be a string. {EXAMPLE}')
    if not isinstance(conversation, str | int | None) or len(str(conversation)) > LONGEST_CONVERSATION:
        raise BadRequest(f'"conversation" must be a string of at most {LONGEST_CONVERSATION} characters.')
    text = whole_characters(text).strip()
    if text.startswith("<<<") and text.endswith(">>>"):  # IFTTT's marks around an ingredient, left in
        text = text[3:-3].strip()
    if not text:
        raise BadRequest(f'"text" is empty. {EXAMPLE}')
    return Body(
        text,
        whole_characters("" if conversation is None else str(conversation)),
        notify=str(fields.get("notify")).lower() in ("true", "1", "yes"),
    )


def whole_characters(text: str) -> str:
    """JSON can hold half an emoji, which no file can."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _decode(request: Request) -> str:
    content = request.get_data()
    charset = request.mimetype_params.get("charset", "utf-8").lower()
    try:
        return decode_text(content if charset in ("utf-8", "utf8") else content.decode(charset).encode())
    except (LookupError, ValueError):
        raise BadRequest("The body isn't text in the charset that it claims. Send UTF-8.") from None


def _fields(body: str, mimetype: str) -> Mapping[str, object]:
    body = body.strip()
    if not body:
        raise BadRequest(f"The body is empty. {EXAMPLE}")
    if mimetype.endswith("json") or _OPENS_OBJECT.match(body):
        return _json_fields(body)
    if body.startswith("text=") or (mimetype == "application/x-www-form-urlencoded" and re.match(_FIELD_NAME, body)):
        # An ampersand that no field name follows is the user's own, as in R&B.
        pairs = (pair.partition("=") for pair in re.split(f"&(?={_FIELD_NAME})", body))
        return {name: _form_value(value) for name, _, value in pairs}
    return {"text": body}


def _form_value(value: str) -> str:
    was_encoded = not re.search(r"\s", value)  # if not, a plus is a plus
    try:
        return (unquote_plus if was_encoded else unquote)(value, errors="strict")
    except UnicodeDecodeError:
        return unquote_plus(value, encoding="cp1252") if was_encoded else value


def _json_fields(body: str) -> Mapping[str, object]:
    try:
        fields = json.loads(body, strict=False)  # which lets raw line breaks through
    except json.JSONDecodeError as error:
        fields = _mend_text(body)
        if fields is None:
            raise BadRequest(f"The JSON is malformed: {error}. {EXAMPLE}") from None
    except (RecursionError, ValueError):
        raise BadRequest(f"The JSON is nested too deeply, or holds too long a number. {EXAMPLE}") from None
    if not isinstance(fields, dict):
        raise BadRequest(f"The JSON must be an object. {EXAMPLE}")
    return fields


def _mend_text(body: str) -> dict[str, object] | None:
    """The fields of an object that is sound but for words pasted unescaped into its "text"."""
    opening = _OPENS_TEXT.search(body)
    if opening is None:
        return None
    for closing in list(_MAY_CLOSE_TEXT.finditer(body, opening.end()))[-_MOST_LATER_QUOTES:]:
        text = body[opening.end() : closing.start()]
        try:
            others = json.loads(body[: opening.end()] + body[closing.start() :], strict=False)
        except (RecursionError, ValueError):
            continue
        if isinstance(others, dict) and others.get("text") == "" and not _LOOKS_LIKE_A_FIELD.search(text):
            return others | {"text": text}
    return None
