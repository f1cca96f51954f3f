"""The typed plans that planners propose and `apply` takes."""

from datetime import date, time
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from notes_connector.core.messages import Record
from notes_connector.core.rights import Permission


def _as_path(location: object) -> object:
    if location is None:
        return ()
    if isinstance(location, dict) and all(str(key).isdecimal() for key in location):
        return [location[key] for key in sorted(location, key=int)]
    return location


Location = Annotated[tuple[str, ...], BeforeValidator(_as_path)]


class Plan(Record):
    model_config = ConfigDict(extra="forbid")

    type: str

    def to_json(self) -> dict[str, Any]:
        return {"type": self.type} | self.model_dump(mode="json", exclude_defaults=True)


class Place(Record):
    """A section of a note. `file` wins over `person`; a person who has no note gets one."""

    model_config = ConfigDict(extra="forbid")

    person: str | None = None
    file: str | None = None
    location: Location = ()  # empty for the note's catch-all


class NotePlan(Plan, Place):
    """A plan that changes one note."""

    @model_validator(mode="after")
    def _names_a_note(self) -> Self:
        if not (self.person or "").strip() and not (self.file or "").strip():
            raise ValueError('it needs a "person" or a "file"')
        return self


class MemoryPlan(NotePlan):
    """Add a bullet, or set a property."""

    type: Literal["memory"] = "memory"
    item: str
    property: str | None = None
    links: dict[str, str] = Field(default_factory=dict)  # words of the item, and the files that they link to
    create: bool = False  # a planner may name a missing file only if the user asked for it
    also: bool | None = None  # whether a property's value joins those there, or replaces them; else a list gains it
    inline: bool = False  # a new property is written `key:: value`
    checkbox: bool | None = None  # else as the list's other items
    task: bool = False  # in the Tasks plugin's form, with any of the three below
    due: date | None = None
    at: time | None = None
    repeat: str | None = None  # an iCalendar rule

    @model_validator(mode="after")
    def _has_an_item_and_one_place(self) -> Self:
        if not self.item.strip():
            raise ValueError('its "item" is empty')
        if self.property is not None and self.location:
            raise ValueError('it takes a "location" or a "property", not both')
        if ((self.at or self.repeat) and not self.due) or (self.due and not self.task):
            raise ValueError('"at" and "repeat" need a "due", which needs "task": true')
        return self


class RemovePlan(NotePlan):
    """Remove the one bullet that reads as `item`."""

    type: Literal["remove"] = "remove"
    item: str
    ticked: bool = False  # only a ticked one will do


class MovePlan(NotePlan):
    """Move the bullet that reads as `item`. A `to` that names no note means this one."""

    type: Literal["move"] = "move"
    item: str
    to: Place
    becomes: str | None = None  # new words for it


class TickPlan(NotePlan):
    type: Literal["tick"] = "tick"
    item: str
    done: bool = True  # False unticks it


class StrikePlan(NotePlan):
    """Strike through the bullet that reads as `item`, which has stopped being true."""

    type: Literal["strike"] = "strike"
    item: str
    until: date | None = None


class RenamePlan(NotePlan):
    """Give a person's note another name, and mend the links to it."""

    type: Literal["rename"] = "rename"
    name: str


class MergePlan(NotePlan):
    """Move all of a person's note into the file `into`, and mend the links to it."""

    type: Literal["merge"] = "merge"
    into: str


class CreatePlan(NotePlan):
    """Make a note: a person's from the template, any other empty."""

    type: Literal["create"] = "create"
    alias: str | None = None  # the title that was asked for, if no file can have that name
    private: bool = False


class Filling(Place):
    """Values that join one person's properties, by key."""

    values: dict[str, list[str]]


class ImportPlan(Plan):
    """Make or complete many people's notes in one change. No value is replaced."""

    type: Literal["import"] = "import"
    source: str  # the address book, as the reply calls it
    people: tuple[Filling, ...]


class InboxPlan(Plan):
    """Keep something that has no known place, in the speaker's words."""

    type: Literal["inbox"] = "inbox"
    item: str
    private: bool = False  # under the inbox's Private heading


class UndoPlan(Plan):
    """Reverse the command with this id, or else the last change of this conversation or of any."""

    type: Literal["undo"] = "undo"
    command: str | None = None
    scope: Literal["conversation", "all"] = "conversation"


class Ask(StrEnum):
    """The shapes of question that are answered from the structure of notes."""

    SECTION = "section"  # what a person's or note's location, property or topic holds; "what food does she like"
    WHETHER = "whether"  # yes or no
    WHO = "who"
    COUNT = "count"
    COMMON = "common"
    COMPARE = "compare"
    GIFTS = "gifts"
    MEAL = "meal"
    BRIEFING = "briefing"
    NEXT_BIRTHDAY = "next_birthday"
    LAST_TALK = "last_talk"
    OVERDUE = "overdue"
    DAY = "day"
    TOLD = "told"  # "what did I tell you today"
    SEARCH = "search"  # a free question of the whole vault


class Topic(StrEnum):
    """The kinds of fact about a person, whatever a note's headings call them."""

    LIKE = "like"
    DISLIKE = "dislike"
    DETAIL = "detail"
    RELATIONSHIP = "relationship"
    CONVERSATION = "conversation"
    GIFT = "gift"


class RetrievalPlan(Plan, Place):
    type: Literal["retrieval"] = "retrieval"
    ask: Ask = Ask.SECTION
    question: str | None = None  # the whole question, with pronouns resolved
    property: str | None = None
    topic: Topic | None = None
    category: str | None = None  # as asked: "food", "drinks", "bands"
    item: str | None = None  # the thing liked, or the whole predicate of a detail: "allergic to nuts"
    attribute: str | None = None  # the parser's name for what is asked, which is finer than `topic`
    change: str | None = None  # and for its time: "past" in "where did she use to work"
    relative: str | None = None  # the role or name of someone who lives only in this person's note
    other: str | None = None  # the name of a second person: "is Leo still with Mara"
    company: tuple[str, ...] = ()  # the files, or else the names, of any further people who are asked about
    when: str | None = None  # as asked: "last week"


class ActionPlan(Plan):
    """The base of each action's typed plan."""

    def needs(self) -> Permission:
        raise NotImplementedError

    def confirmation(self) -> str | None:
        """The recipients and words to confirm, if this plan would send anything to anyone."""
        return None
