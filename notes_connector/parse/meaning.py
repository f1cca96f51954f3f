"""What a sentence means. Every string is the speaker's own words, exactly as they stand in the sentence."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from notes_connector.core.plans import Topic
from notes_connector.core.proposals import Route
from notes_connector.parse.labels import Category as Category


class Intent(StrEnum):
    """What the speaker wants. Each comment gives an example and the fields of Frame that it fills."""

    FACT = "fact"  # "Tom likes figs": people, topic, item, qualifier, hedge, when, changed
    PROPERTY = "property"  # "Tom's birthday is 3 May": people, property, item (the value, as said)
    ADD = "add"  # "under Travel in Tom's note put Lisbon": item, and any of people, note, heading, daily
    TICK = "tick"  # "tick off oat milk": item, note
    CREATE = "create"  # "make a note called Garden": note, or people; item if something is to go in it
    DICTATE = "dictate"  # "take this down: ...": item (all of it), and any of people, note, daily
    LOOSE = "loose"  # "the spare key is under the pot": item
    FORGET = "forget"  # "forget that Tom likes figs", "take milk off the list": people or note, topic, item or property

    MORE = "more"  # "and dates", "what about dates": item, to go through the last command again
    SAME_FOR = "same_for"  # "what about Tom", "so does Yuki": people, to go through the last command again
    FIX_PERSON = "fix_person"  # "oops, that was for Yuki": people
    FIX_ITEM = "fix_item"  # "no, I said dates": item
    FIX_PLACE = "fix_place"  # "no, that's music": heading or note; or only topic, for "no, she hates it"
    UNDO = "undo"
    REPEAT = "repeat"
    STOP = "stop"
    KEEP = "keep"  # "save it anyway"

    ASK_WHETHER = "ask_whether"  # "does she hate figs", "is Tom vegan": people, topic, item
    ASK_LIST = "ask_list"  # "what food does Tom like": people, topic, category
    ASK_WHO = "ask_who"  # "who likes jazz", "who is allergic to nuts": topic, item
    ASK_PROPERTY = "ask_property"  # "when is Tom's birthday": people, property
    ASK_NEXT_BIRTHDAY = "ask_next_birthday"
    ASK_GIFTS = "ask_gifts"  # "what should I get Tom": people
    ASK_NOTE = "ask_note"  # "what's on my shopping list": any of people, note, heading, daily
    ASK_BRIEFING = "ask_briefing"  # "tell me about Tom": people
    ASK_LAST_TALK = "ask_last_talk"  # "when did I last talk to Tom", "what did we talk about": people
    ASK_TOLD = "ask_told"  # "what did I tell you today": when
    ASK_SEARCH = "ask_search"  # "where is the spare key", "where does Tom work": people, if any

    ACTION = "action"  # mail, calendar and reminders
    OTHER = "other"  # small talk, and requests meant for another assistant

    @property
    def route(self) -> Route:
        """Follow-ups, corrections and the words that steer a conversation all count as memory."""
        if self.startswith("ask_"):
            return Route.RETRIEVAL
        return {Intent.ACTION: Route.ACTION, Intent.OTHER: Route.OTHER}.get(self, Route.MEMORY)


@dataclass(frozen=True)
class Mention:
    """Someone spoken of: "Tom", "tom baker", "my sister", "she", "her", "I", "my". It has no possessive ending.

    Speech drops apostrophes, so `words` may be "toms"; and "my sister Ana" comes whole.
    """

    words: str
    relative: str | None = None  # "brother" in "Tom's brother likes jazz", where `words` is "Tom"
    confidence: float = 1.0


@dataclass(frozen=True)
class Frame:
    """One thing said. "Tom and Yuki like figs but hate jazz" is two frames, each with both people.

    The item of a FACT is, by topic: the thing liked, disliked or wanted; the predicate of a detail or relationship,
    from its verb on ("is allergic to nuts", "has a dog called Rex", "is roommates with Ananya"), or a whole clause
    where the person isn't its subject ("I met Tom at university", "Tom's car is red"); what a conversation was about.
    A relative's fact is a DETAIL whose item is the predicate ("likes jazz") and whose Mention has `relative`.
    Words that the speaker took back ("tea, no, coffee") are in no frame.
    """

    intent: Intent
    people: tuple[Mention, ...] = ()  # may be empty where it is left unsaid: "also likes figs"
    topic: Topic | None = None  # with negation applied: "doesn't like" is DISLIKE
    item: str | None = None
    qualifier: str | None = None  # "but only iced", "when it's raining"
    hedge: str | None = None  # "I think", "might", "used to"
    changed: bool = False  # "now", "any more", "has gone off"
    when: str | None = None  # "yesterday", "last Tuesday"
    property: str | None = None  # "birthday", "phone", "email", "address", "aliases", or any other name as said
    note: str | None = None  # "shopping list", "Garden": without "my" or a trailing "note"
    heading: str | None = None
    daily: bool = False  # today's note, or that of `when`
    category: str | None = None  # as said: "food", "bands"; also in "Tom's favourite film is Alien"
    confidence: float = 1.0  # that the intent and the item's bounds are right
    topic_confidence: float = 1.0  # that the topic, and so the side, is right


@dataclass(frozen=True)
class Reading:
    text: str
    route: Route
    routes: Mapping[Route, float]  # the router's probabilities
    intents: Mapping[Intent, float]
    frames: tuple[Frame, ...]  # at least one, all of the route's likeliest intent, except that facts and properties mix
    content: str  # the text without a lead-in such as "hey Google, in my notes, remember that"
    explicit: bool = False  # "remember that", "note that", "write down": never to be ignored

    @property
    def intent(self) -> Intent:
        return self.frames[0].intent
