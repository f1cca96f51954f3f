"""The note that a meeting leaves."""

from collections.abc import Sequence

from notes_connector.markdown.bullets import add_bullet, remove_bullet
from notes_connector.markdown.inert import make_inert
from notes_connector.meetings.meeting_records import Card, Line, Meeting

HEADINGS = {"accepted": "Accepted", "open": "Still open", "passed": "Passed over"}
TRANSCRIPT = "Transcript"


def minutes(meeting: Meeting, lines: Sequence[Line], cards: Sequence[Card], links: Sequence[str]) -> str:
    """`links` are the notes of those who spoke or were spoken of."""
    sections = {
        "People": [f"[[{link}]]" for link in links],
        **{
            heading: [make_inert(_item(card)) for card in cards if card.does_something and card.state == state]
            for state, heading in HEADINGS.items()
        },
        TRANSCRIPT: [_transcribed(line) for line in lines if line.text],
    }
    parts = [f"---\ntags: [meeting]\ndate: {meeting.started_at:%Y-%m-%dT%H:%M:%S}\n---"]
    parts += [
        "\n".join([f"## {heading}", *(f"- {row}" for row in rows), ""]) for heading, rows in sections.items() if rows
    ]
    return "\n".join(parts)


def with_card_moved(text: str, card: Card, former_state: str) -> str:
    """For a card that is settled after the meeting. A line that has since been edited is left alone."""
    former, heading = HEADINGS[former_state], HEADINGS[card.state]
    if not (removal := remove_bullet(text, (former,), _item(card))).changed:
        return text
    text = removal.text.replace(f"## {former}\n\n## ", "## ", 1)
    if f"## {heading}\n" not in text:  # or it would come after the whole transcript
        text = text.replace(f"## {TRANSCRIPT}\n", f"## {heading}\n\n## {TRANSCRIPT}\n", 1)
    return add_bullet(text, (heading,), _item(card)).text


def _item(card: Card) -> str:
    return f"{card.text} (suggested by {', '.join(card.suggested_by)})" if card.suggested_by else card.text


def _transcribed(line: Line) -> str:
    whole_minutes, seconds = divmod(int(line.seconds), 60)
    words = f"{line.text} (in English: {line.english})" if line.english else line.text
    return f"{whole_minutes:02}:{seconds:02} {make_inert(f'{line.speaker}: {words}' if line.speaker else words)}"
