"""The note that a meeting leaves."""

from collections.abc import Mapping, Sequence

from notes_connector.markdown.inert import make_inert
from notes_connector.meetings.records import Card, Line, Meeting
from notes_connector.meetings.spotter import Spot


def minutes(meeting: Meeting, lines: Sequence[Line], cards: Mapping[str, Sequence[Card]], links: Sequence[str]) -> str:
    """`cards` are each follower's, and `links` the notes of those who were spoken of."""
    suggested = [(name, card) for name, own in cards.items() for card in own if card.kind is not Spot.QUESTION]
    accepted = [(name, card) for name, card in suggested if card.state == "accepted"]
    taken_up = {card.id for _, card in accepted}
    sections = {
        "People": [f"[[{link}]]" for link in links],
        "Accepted": [make_inert(card.text if name == "owner" else f"{card.text} ({name})") for name, card in accepted],
        "Passed over": list(dict.fromkeys(make_inert(card.text) for _, card in suggested if card.id not in taken_up)),
        "Transcript": [_transcribed(line) for line in lines],
    }
    parts = [f"---\ntags: [meeting]\ndate: {meeting.started_at:%Y-%m-%dT%H:%M:%S}\n---"]
    parts += [
        "\n".join([f"## {heading}", *(f"- {row}" for row in rows), ""]) for heading, rows in sections.items() if rows
    ]
    return "\n".join(parts)


def _transcribed(line: Line) -> str:
    whole_minutes, seconds = divmod(int(line.seconds), 60)
    words = f"{line.text} (in English: {line.english})" if line.english else line.text
    return f"{whole_minutes:02}:{seconds:02} {make_inert(words)}"
