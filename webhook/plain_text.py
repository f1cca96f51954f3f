"""Fits a reply to doors that carry only text of a limited length."""

from notes_connector.core.messages import Reply


def with_choices(reply: Reply) -> str:
    """The reply's text, followed by its numbered choices unless it names them all itself."""
    if all(choice.casefold() in reply.text.casefold() for choice in reply.choices):
        return reply.text
    return "\n".join([reply.text, *(f"{number}. {choice}" for number, choice in enumerate(reply.choices, 1))])


def split_text(text: str, limit: int) -> list[str]:
    """Parts of at most `limit` UTF-16 units, which is how phones count, broken at a line or a word if possible."""
    parts = []
    while text := text.strip():
        part = text[:limit].encode("utf-16-le", "replace")[: 2 * limit].decode("utf-16-le", "ignore")
        if len(part) < len(text):
            gaps = (part.rfind(gap) for gap in "\n ")
            part = part[: next((gap for gap in gaps if gap > len(part) // 2), len(part))]
        parts.append(part.rstrip())
        text = text[len(part) :]
    return parts


def shorten(text: str, limit: int) -> str:
    """The text, or as much as fits in `limit` UTF-16 units with an ellipsis."""
    return text if len(split_text(text, limit)) < 2 else split_text(text, limit - 1)[0] + "…"
