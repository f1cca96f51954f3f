"""What a message means. Every string is the speaker's own words, exactly as they stand in the message."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from notes_connector.parse.labels import Act, Attribute, Change, Intent, Role


@dataclass(frozen=True)
class Span:
    role: Role
    start: int  # in characters of the message
    end: int
    text: str
    confidence: float = 1.0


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
