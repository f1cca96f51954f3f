"""What a message means. Every string is the speaker's own words, exactly as they stand in the message."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from notes_connector.parse.labels import Act, Attribute, Change, Intent, Role


@dataclass(frozen=True)
class Span:
    role: Role
    start: int  # in characters of the message
    end: int
    text: str
    confidence: float = 1.0
    # Filled in for people once the vault has been consulted. An unsaid subject gets a span with no words.
    stands_for: str = ""  # the earlier words that a pronoun or an unsaid subject points to
    means: tuple[str, ...] = ()  # their files, or the names of people who have none

    @property
    def mention(self) -> str:
        return self.stands_for or self.text

    def moved(self, by: int) -> "Span":
        return replace(self, start=self.start + by, end=self.end + by)


@dataclass(frozen=True)
class Clause:
    """One thing said. "Tom likes figs and olives but hates jazz" is two, and only the first names its subject."""

    message: str
    start: int
    end: int
    intent: Intent
    attribute: Attribute = Attribute.NONE
    change: Change = Change.HOLDS
    spans: tuple[Span, ...] = ()  # in order
    mine: bool = False  # its subject is an unsaid "I": "bought a lemon tree"
    confidence: float = 1.0  # in the intent
    attribute_confidence: float = 1.0
    change_confidence: float = 1.0
    chances: Mapping[Intent, float] = field(default_factory=dict, compare=False)  # the likely intents, best first

    @property
    def text(self) -> str:
        return self.message[self.start : self.end].strip()

    @property
    def act(self) -> Act:
        return self.intent.act

    @property
    def people(self) -> tuple[Span, ...]:
        """Whom it is about, with no possessive ending, though speech drops apostrophes: "toms"."""
        return self.all(Role.PERSON)

    @property
    def items(self) -> tuple[str, ...]:
        return tuple(span.text for span in self.all(Role.ITEM))

    def all(self, *roles: Role) -> tuple[Span, ...]:
        return tuple(span for span in self.spans if span.role in roles)

    def first(self, role: Role) -> str | None:
        return next((span.text for span in self.spans if span.role is role), None)

    def chance_of(self, act: Act) -> float:
        return sum(chance for intent, chance in (self.chances or {self.intent: 1.0}).items() if intent.act is act)

    def with_spans(self, *spans: Span, without: Iterable[Span] = ()) -> "Clause":
        gone = set(without)
        kept = [span for span in self.spans if span not in gone]
        return replace(self, spans=tuple(sorted([*kept, *spans], key=lambda span: (span.start, span.end))))

    def alone(self) -> "Clause":
        """As a message of its own."""
        spans = tuple(span.moved(-self.start) for span in self.spans)
        text = self.message[self.start : self.end]
        return replace(self, message=text, start=0, end=len(text), spans=spans)

    def reworded(self, start: int, end: int, parts: Sequence[Span]) -> "Clause":
        """With the spans from `start` to `end` giving way to these, which were said elsewhere."""
        said, placed = "", []
        for part in parts:
            said += " and " * bool(said)
            placed.append(part.moved(start + len(said) - part.start))
            said += part.text
        shift = len(said) - (end - start)
        before = [span for span in self.spans if span.start < start]
        before = [replace(one, end=one.end + shift) if one.end >= end > start else one for one in before]
        after = [span.moved(shift) for span in self.spans if span.start >= end and span.end > start]
        message = self.message[:start] + said + self.message[end:]
        spans = tuple(replace(one, text=message[one.start : one.end]) for one in (*before, *placed, *after))
        return replace(self, message=message, end=self.end + shift, spans=spans)
