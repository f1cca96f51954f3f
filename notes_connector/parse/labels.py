"""The parser's labels. Their order is the order of its outputs, and models/text/README.md says when each applies."""

from enum import StrEnum


class Act(StrEnum):
    STATE = "state"
    REQUEST = "request"
    ASK = "ask"
    SMALL_TALK = "small_talk"


class Intent(StrEnum):
    """What the speaker wants of one clause."""

    FACT = "fact"
    NEWS = "news"
    LOOSE = "loose"
    TASK = "task"

    ADD = "add"
    DICTATE = "dictate"
    CREATE = "create"
    FORGET = "forget"
    TICK = "tick"
    UNTICK = "untick"
    CLEAR = "clear"
    SET = "set"
    RENAME = "rename"
    MERGE = "merge"
    KEEP_IN_TOUCH = "keep_in_touch"

    MORE = "more"
    SAME_FOR = "same_for"
    FIX_PERSON = "fix_person"
    FIX_ITEM = "fix_item"
    FIX_PLACE = "fix_place"
    UNDO = "undo"
    REPEAT = "repeat"
    STOP = "stop"
    KEEP = "keep"

    ASK_WHETHER = "ask_whether"
    ASK_WHAT = "ask_what"
    ASK_WHO = "ask_who"
    ASK_COUNT = "ask_count"
    ASK_COMMON = "ask_common"
    ASK_COMPARE = "ask_compare"
    ASK_BIRTHDAYS = "ask_birthdays"
    ASK_GIFTS = "ask_gifts"
    ASK_MEAL = "ask_meal"
    ASK_BRIEFING = "ask_briefing"
    ASK_OVERDUE = "ask_overdue"
    ASK_DAY = "ask_day"
    ASK_TOLD = "ask_told"
    ASK_NOTE = "ask_note"
    ASK_TASKS = "ask_tasks"
    ASK_RECORDS = "ask_records"
    ASK_SEARCH = "ask_search"

    MAIL_WRITE = "mail_write"
    MAIL_SEARCH = "mail_search"
    AGENDA = "agenda"
    EVENT_ADD = "event_add"
    EVENT_MOVE = "event_move"
    EVENT_CANCEL = "event_cancel"
    EVENT_INVITE = "event_invite"
    REMINDER_ADD = "reminder_add"
    REMINDER_LIST = "reminder_list"
    REMINDER_MOVE = "reminder_move"
    REMINDER_CANCEL = "reminder_cancel"
    WEATHER = "weather"
    CLIP = "clip"

    SMALL_TALK = "small_talk"
    OTHER = "other"

    @property
    def act(self) -> Act:
        if self in (Intent.FACT, Intent.NEWS, Intent.LOOSE, Intent.TASK):
            return Act.STATE
        if self in (Intent.SMALL_TALK, Intent.OTHER):
            return Act.SMALL_TALK
        return Act.ASK if self.startswith("ask_") else Act.REQUEST


class Attribute(StrEnum):
    """What a clause states or asks of its subject."""

    NONE = "none"
    LIKE = "like"
    DISLIKE = "dislike"
    WISH = "wish"
    RELATION = "relation"
    PARTNER = "partner"
    EMPLOYER = "employer"
    JOB = "job"
    HOME = "home"
    ORIGIN = "origin"
    STUDY = "study"
    PET = "pet"
    HABIT = "habit"
    ALLERGY = "allergy"
    DIET = "diet"
    HEALTH = "health"
    AGE = "age"
    DEATH = "death"
    CONTACT = "contact"
    GAVE = "gave"
    GOT = "got"
    LENT = "lent"
    BORROWED = "borrowed"
    BIRTHDAY = "birthday"
    PHONE = "phone"
    EMAIL = "email"
    ADDRESS = "address"
    NICKNAME = "nickname"
    PROPERTY = "property"
    PLACE = "place"
    SHOPPING = "shopping"
    READING = "reading"
    WATCHING = "watching"


class Change(StrEnum):
    """How a clause stands to what was true before it."""

    HOLDS = "holds"
    STARTS = "starts"
    ENDS = "ends"
    PAST = "past"
    CORRECTS = "corrects"
    DENIES = "denies"
    POSSIBLE = "possible"


class Category(StrEnum):
    FOOD = "food"  # and drink
    MUSIC = "music"
    MEDIA = "media"
    SMELLS = "smells"
    OTHER = "other"


class Role(StrEnum):
    """What a span of words does in its clause."""

    PERSON = "person"
    RELATIVE = "relative"
    OTHER = "other"

    ITEM = "item"
    OLD = "old"
    QUALIFIER = "qualifier"
    HEDGE = "hedge"
    WHEN = "when"
    PROPERTY = "property"
    NOTE = "note"
    HEADING = "heading"
    DAILY = "daily"
    CATEGORY = "category"
    LEAD = "lead"
    KEEP = "keep"
    PRIVATE = "private"
    RETRACTED = "retracted"


# People are tagged apart from the rest, because they may stand inside an item: "send Jess the link".
WHO = (Role.PERSON, Role.RELATIVE, Role.OTHER)
WHAT = tuple(role for role in Role if role not in WHO)


# A "please", a "no" or a "don't tell anyone" may be part of the letter or the caption.
QUOTING = (Intent.MAIL_WRITE, Intent.CLIP)
