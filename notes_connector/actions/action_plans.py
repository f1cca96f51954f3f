"""The typed plans of the actions. Days and times are on the owner's wall clock unless `zone` says otherwise."""

from collections.abc import Callable
from datetime import date, time
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field

from notes_connector.config.action_settings import Units, known_zone
from notes_connector.core.messages import Record, Reply
from notes_connector.core.plan_types import NOTE_PLANS, parse_plan
from notes_connector.core.plans import ActionPlan, Plan
from notes_connector.core.regexes import regex
from notes_connector.core.rights import Permission
from notes_connector.text.when.spoken_times import spell
from notes_connector.vault.writer.draft import Draft

Edit = Callable[[Draft], Reply]  # what is left to do under the write lock

RENDERS = "edited clips"  # the journal's store of them

_CONTROL = regex(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_RULE = regex(
    r"FREQ=(DAILY|WEEKLY|MONTHLY|YEARLY)"
    r"(;((INTERVAL|COUNT)=[1-9]\d{0,2}|UNTIL=\d{8}(T\d{6}Z?)?|(BYDAY|BYMONTH|BYMONTHDAY|WKST)=[A-Z0-9,+-]+))*"
)


def _printable(text: str) -> str:
    return _CONTROL.sub(" ", text.replace("\r\n", "\n")).strip()


def one_line(text: str) -> str:
    """Text that can't end a header, a calendar property or a server command."""
    return " ".join(_printable(text).split())


def _not_empty(text: str) -> str:
    if not text:
        raise ValueError("it is empty")
    return text


def _rule(rule: str) -> str:
    rule = rule.strip().upper().removeprefix("RRULE:")
    if not _RULE.fullmatch(rule):
        raise ValueError("it isn't a repeat rule such as FREQ=WEEKLY;BYDAY=TU")
    return rule


Line = Annotated[str, AfterValidator(one_line)]
Words = Annotated[Line, AfterValidator(_not_empty)]
Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2200, 12, 31))]
Clock = Annotated[time, AfterValidator(lambda at: time(at.hour, at.minute))]
Minutes = Annotated[int, Field(ge=1, le=60 * 24 * 366)]
Rule = Annotated[str, AfterValidator(_rule)]
Colour = Literal[
    "white", "black", "red", "green", "blue", "yellow", "orange", "purple", "pink", "gold", "grey", "gray", "brown"
]
Zone = Annotated[str, AfterValidator(known_zone)]


class MailSearchPlan(ActionPlan):
    """Sum up the newest mail that matches, or read one out. Nothing is marked as read."""

    type: Literal["mail_search"] = "mail_search"
    sender: Line | None = Field(default=None, description="A person, company or address")
    about: Line | None = Field(default=None, description="Words that the mail holds")
    first_day: Day | None = None
    last_day: Day | None = None
    unread: bool = False
    read_out: bool = Field(default=False, description="Give the text of the newest match instead of a summary")

    def needs(self) -> Permission:
        return Permission.MAIL


class Letter(ActionPlan):
    to: tuple[Words, ...] = Field(default=(), description="People's names or addresses")
    cc: tuple[Words, ...] = ()
    subject: Line = Field(default="", description="Left empty, it is taken from the body or the thread")
    body: Annotated[str, AfterValidator(_printable)] = ""
    reply: bool = Field(default=False, description="Answer the newest mail from the first of `to`, in its thread")
    everyone: bool = Field(default=False, description="Reply to all")
    thread: tuple[Words, ...] = Field(default=(), description="Leave empty: the ids of the mails being answered")


class MailDraftPlan(Letter):
    """Save a mail in the Drafts folder without sending it."""

    type: Literal["mail_draft"] = "mail_draft"

    def needs(self) -> Permission:
        return Permission.DRAFT


class MailSendPlan(Letter):
    """Send a mail, once the owner has said yes to it."""

    type: Literal["mail_send"] = "mail_send"
    draft: Line | None = Field(default=None, description="Leave empty: the id of the saved draft that this replaces")

    def needs(self) -> Permission:
        return Permission.MAIL

    def confirmation(self) -> str:
        copies = f", with a copy to {', '.join(self.cc)}" if self.cc else ""
        return f"Send this to {', '.join(self.to)}{copies}?\nSubject: {self.subject}\n\n{self.body}"


class AgendaPlan(ActionPlan):
    """Read back the calendar for some days, or find an event."""

    type: Literal["agenda"] = "agenda"
    first_day: Day | None = Field(default=None, description="Left empty, the coming events are read")
    last_day: Day | None = None
    from_time: Clock | None = None
    to_time: Clock | None = None
    about: Line | None = Field(default=None, description="Words of the title or place of the events wanted")

    def needs(self) -> Permission:
        return Permission.ASK_ALL


class CalendarChange(ActionPlan):
    title: Words
    guests: tuple[Words, ...] = Field(default=(), description="Names or addresses of those to invite or tell")

    def needs(self) -> Permission:
        return Permission.MAIL if self.guests else Permission.EDIT_OTHERS


class EventAddPlan(CalendarChange):
    """Put an event in the calendar. Name `guests` only if the user asked to invite them."""

    type: Literal["event_add"] = "event_add"
    day: Day
    at: Clock | None = Field(default=None, description="Left empty, it lasts all day")
    minutes: Minutes | None = Field(default=None, description="How long it lasts")
    last_day: Day | None = Field(default=None, description="For an event of several days")
    repeat: Rule | None = Field(default=None, description="An iCalendar rule, such as FREQ=WEEKLY;BYDAY=TU")
    place: Line | None = None
    zone: Zone | None = Field(default=None, description="Such as Asia/Tokyo, if the user named one")
    private: bool = Field(default=False, description="Leave empty: it was said in confidence")

    def confirmation(self) -> str | None:
        if not self.guests:
            return None
        from notes_connector.text.when.repeats import spell_rule

        details = [spell(self.day, self.at), self.zone, self.repeat and spell_rule(self.repeat), self.place]
        return f"Invite {', '.join(self.guests)} to “{self.title}” on {', '.join(filter(None, details))}?"


class EventChange(CalendarChange):
    """A change to an event that is there already, found by the words of its title, its day and its time."""

    title: Line = ""
    day: Day | None = Field(default=None, description="The day that it is on now, if the user said")
    at: Clock | None = Field(default=None, description="The time that it starts now, if the user said")
    series: bool = Field(default=False, description="Every repeat of it, not one")
    events: tuple[str, ...] = Field(default=(), description="Leave empty: the ids of the events, once found")

    @property
    def _named(self) -> str:
        when = f" on {spell(self.day, self.at)}" if self.day else ""
        return f"“{self.title}”{when}{' and its repeats' if self.series else ''}"


class EventMovePlan(EventChange):
    """Move an event. What is left empty stays as it is."""

    type: Literal["event_move"] = "event_move"
    to_day: Day | None = None
    to_time: Clock | None = None
    by_minutes: int = Field(default=0, ge=-527_040, le=527_040, description="Later by this much; negative for earlier")
    minutes: Minutes | None = Field(default=None, description="Its new length")

    def confirmation(self) -> str | None:
        target = f" to {spell(self.to_day, self.to_time)}" if self.to_day else ""
        return f"Move {self._named}{target}, and tell {', '.join(self.guests)}?" if self.guests else None


class EventCancelPlan(EventChange):
    """Take an event out of the calendar."""

    type: Literal["event_cancel"] = "event_cancel"
    every: bool = Field(default=False, description="Every event that fits, from `day` to `last_day`")
    last_day: Day | None = None
    from_time: Clock | None = Field(default=None, description="Only events between these times of day")
    to_time: Clock | None = None

    def confirmation(self) -> str | None:
        named = self.title if self.every else self._named
        return f"Cancel {named}, and tell {', '.join(self.guests)}?" if self.guests else None


class EventInvitePlan(EventChange):
    """Invite `guests` to an event that is in the calendar already."""

    type: Literal["event_invite"] = "event_invite"

    def needs(self) -> Permission:
        return Permission.MAIL

    def confirmation(self) -> str:
        return f"Invite {', '.join(self.guests)} to {self._named}?"


class Occasion(Record):
    day: Day
    at: Clock | None = None
    repeat: Rule | None = None


class ReminderAddPlan(ActionPlan):
    """Write a dated task in the vault, to be delivered when it is due."""

    type: Literal["reminder_add"] = "reminder_add"
    task: Words = Field(description="What to do, in the user's words")
    day: Day
    at: Clock | None = None
    repeat: Rule | None = Field(default=None, description="An iCalendar rule, such as FREQ=DAILY")
    also: tuple[Occasion, ...] = Field(default=(), description="Leave empty: further times for the same task")
    private: bool = Field(default=False, description="Leave empty: it was said in confidence")

    def needs(self) -> Permission:
        return Permission.REMEMBER


class ReminderListPlan(ActionPlan):
    """Read back the open reminders."""

    type: Literal["reminder_list"] = "reminder_list"
    first_day: Day | None = None
    last_day: Day | None = None
    about: Line | None = None

    def needs(self) -> Permission:
        return Permission.ASK_SHARED


class ReminderMovePlan(ActionPlan):
    """Snooze a reminder, or give it another day or time."""

    type: Literal["reminder_move"] = "reminder_move"
    task: Line = Field(default="", description="Words of the task; left empty, the one delivered last")
    due: Day | None = Field(default=None, description="The day that it is due now, if the user said")
    day: Day | None = Field(default=None, description="Left empty, only its time changes")
    at: Clock | None = None
    by_minutes: int | None = Field(default=None, description="Instead of a day or time; below 0 is earlier")

    def needs(self) -> Permission:
        return Permission.REMEMBER


class ReminderCancelPlan(ActionPlan):
    """Tick a reminder off, so that it isn't delivered."""

    type: Literal["reminder_cancel"] = "reminder_cancel"
    task: Line = Field(default="", description="Words of the task; left empty, the one delivered last")
    due: Day | None = Field(default=None, description="The day that it is due, if the user said")
    last_day: Day | None = None
    at: Clock | None = None
    every: bool = Field(default=False, description="Every reminder that fits, from `due` to `last_day`")
    confirmed: bool = Field(default=False, description="Leave empty: the user has seen which those are")

    def needs(self) -> Permission:
        return Permission.REMEMBER


class WeatherPlan(ActionPlan):
    """Give the forecast for the owner's place."""

    type: Literal["weather"] = "weather"
    first_day: Day | None = None  # today, unless given
    last_day: Day | None = None
    from_time: Clock | None = None
    to_time: Clock | None = None
    about: Literal["rain", "snow", "wind", "humidity", "sunrise", "sunset"] | None = None
    whether: bool = False  # a yes or no is wanted
    units: Units | None = None

    def needs(self) -> Permission:
        return Permission.ASK_SHARED


class ClipStep(Record):
    """Times are in seconds of the clip as the earlier steps left it. A negative start counts from its end."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    kind: Literal[
        "keep", "cut", "trim", "mute", "unmute", "caption", "restyle", "uncaption", "sound", "unsound", "back", "reset"
    ]
    start: float | None = None
    end: float | None = None
    lasts: float | None = None
    half: Literal[0, 1] | None = None  # the first or the second, in place of times
    ending: bool = False  # a sound that ends as the clip does
    text: Annotated[Line, Field(max_length=300)] = ""  # a caption's words, or a sound's name
    colour: Colour | None = None
    place: Literal["top", "middle", "bottom"] | None = None
    scale: float = Field(default=1, gt=0)


class ClipPlan(ActionPlan):
    """Edit a video in the vault. The steps follow those that it has had already."""

    type: Literal["clip"] = "clip"
    clip: str = ""  # its file, or words that describe it
    steps: tuple[ClipStep, ...] = Field(default=(), max_length=20)

    def needs(self) -> Permission:
        return Permission.REMEMBER


# Those that an LLM may plan.
ACTION_PLANS: dict[str, type[ActionPlan]] = {
    "mail_search": MailSearchPlan,
    "mail_draft": MailDraftPlan,
    "mail_send": MailSendPlan,
    "agenda": AgendaPlan,
    "event_add": EventAddPlan,
    "event_move": EventMovePlan,
    "event_cancel": EventCancelPlan,
    "event_invite": EventInvitePlan,
    "reminder_add": ReminderAddPlan,
    "reminder_list": ReminderListPlan,
    "reminder_move": ReminderMovePlan,
    "reminder_cancel": ReminderCancelPlan,
}

ALL_ACTION_PLANS: dict[str, type[ActionPlan]] = ACTION_PLANS | {"weather": WeatherPlan, "clip": ClipPlan}


def parse_any_plan(given: object) -> Plan:
    return parse_plan(given, NOTE_PLANS | ALL_ACTION_PLANS)
