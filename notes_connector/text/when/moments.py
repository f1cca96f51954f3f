"""Reads when from a sentence, and gives back the words that are left."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from notes_connector.text.phrases import Sentence, Slots
from notes_connector.text.when.clocks import DAY, HOUR, after, on_the_clock, readings
from notes_connector.text.when.days import DayReader, ImpossibleWhen, span_of
from notes_connector.text.when.pieces import Piece, edge, find_pieces
from notes_connector.text.when.repeats import first_day, rule_of

_HINTS = {
    "morning": {"breakfast", "brunch", "wake", "sunrise"},
    "evening": {"dinner", "supper", "drinks", "party", "pub", "concert", "gig", "cinema", "movie", "theatre", "bed"},
}
# Slots that give the same thing, so that only one piece of a sentence may fill them.
_RIVALS = {"shift": "date", "ago": "date", "ahead": "date", "behind": "date", "since": "date", "first_day": "date"}


@dataclass(frozen=True)
class When:
    rest: str = ""
    day: date | None = None
    last_day: date | None = None  # of a stretch of days
    vague: bool = False  # the stretch is such as "next week", where one day of it may be meant
    at: time | None = None
    day_said: bool = False  # else `day` is only the next on which `at` comes round
    either_half: bool = False  # neither am nor pm was given
    end: time | None = None
    part: str | None = None  # of the day
    minutes: int | None = None  # how long
    before: timedelta | None = None  # "an hour before"
    all_day: bool = False
    repeat: str | None = None
    zone: str | None = None
    pair: bool = False  # its two ends were joined by "and", so they may be two occasions


def read_when(text: str, now: datetime, order: str = "dmy", *, past: bool = False) -> When:
    """`now` is on the speaker's clock. Raises ImpossibleWhen for a day or time that doesn't exist."""
    said, rest = take_when(text)
    return resolve(said, rest, now, order, past=past)


def take_when(text: str) -> tuple[Slots, str]:
    """What was said of when, and the other words.

    Of rival pieces, those that open the sentence win, and then the last: "tonight, iron Friday's shirt".
    """
    sentence = Sentence(text)
    pieces = find_pieces(sentence)
    opening: list[Piece] = []
    while pieces and pieces[0].first == (opening[-1].end if opening else 0):
        opening.append(pieces.pop(0))
    said: Slots = {}
    taken = []
    for piece in sorted([*opening, *reversed(pieces)], key=lambda piece: _describes_a_noun(piece, sentence)):
        belongs_to_the_task = opening and piece not in opening and sentence.word(piece.first) == "for"
        if not (belongs_to_the_task and "length" not in piece.slots) and not filled(piece.slots) & filled(said):
            said |= piece.slots
            taken.append(piece)
    for piece in sorted(taken, key=lambda piece: -piece.first):
        text = f"{text[: sentence.tokens[piece.first].start]} {text[sentence.tokens[piece.end - 1].end :].lstrip(',')}"
    return said, re.sub(r" ([,.?!])", r"\1", " ".join(text.split())).strip(" ,.;:?!-")


def _describes_a_noun(piece: Piece, sentence: Sentence) -> bool:
    """As in "Sunday lunch on 9 March"."""
    bare = piece.end - piece.first == 1 and "weekday" in piece.slots.get("date", {})
    return bare and not any(edge(sentence, piece.end))


def overrule(said: Slots, newer: Slots) -> Slots:
    if "pair" in said:  # the newer picks one of the two
        said = {name: value for name, value in said.items() if name not in ("pair", "until", "end", "first_day")}
    return {name: value for name, value in said.items() if _RIVALS.get(name, name) not in filled(newer)} | newer


def filled(slots: Slots) -> set[str]:
    """The slots' names, with rivals under one."""
    return {_RIVALS.get(name, name) for name in slots}


def resolve(said: Slots, rest: str, now: datetime, order: str, *, past: bool = False) -> When:
    zone = said.get("zone") or said.get("end", {}).get("zone") or said.get("time", {}).get("zone")
    now = now.astimezone(ZoneInfo(zone)) if zone else now
    if "now" in said.get("time", {}):
        said = said | {"time": {"clock": (f"{now:%H}", f"{now:%M}"), "half": "pm" if now.hour > 11 else "am"}}
    reader = DayReader(now.date(), order, past)
    when = When(rest, part=said.get("part"), all_day="all_day" in said, pair="pair" in said, zone=zone)
    if "before" in said:
        when = replace(when, before=_length(said["before"], now))
    when = _with_days(when, said, reader, now)
    when = _with_times(when, said, now, past)
    return _with_repeat(when, said, reader, now) if "repeat" in said else _with_length(when, said, reader, now)


def _length(span: Slots, now: datetime) -> timedelta:
    return now + span_of(span) - now


def _with_days(when: When, said: Slots, reader: DayReader, now: datetime) -> When:
    today = reader.today
    if span := said.get("shift") or said.get("ago"):
        length = _length(span, now) * (1 if "shift" in said else -1)
        if span["unit"] not in ("minutes", "hours"):
            return replace(when, day=today + length, day_said=True)
        moment = after(now + timedelta(seconds=30), length)
        return replace(when, day=moment.date(), at=time(moment.hour, moment.minute), day_said=True)
    if "ahead" in said:
        first, last = today, (now + span_of(said["ahead"])).date()
    elif "behind" in said:
        first, last = (now - span_of(said["behind"])).date(), today
    elif "since" in said:
        first, last = replace(reader, past=True).read(said["since"])[0], today
    elif "first_day" in said:
        first = last = reader.read(said["until"] | said["first_day"])[0]
    elif "date" in said:
        first, last = reader.read(said["date"])
    else:
        return when
    return replace(when, day=first, last_day=last if last != first else None, vague=last != first, day_said=True)


def _with_times(when: When, said: Slots, now: datetime, past: bool) -> When:
    words = {token.word for token in Sentence(when.rest).tokens}
    part = when.part or next((part for part, hints in _HINTS.items() if words & hints), None)
    ends = readings(said["end"], None) if "end" in said else []
    if "time" not in said:
        return replace(when, end=on_the_clock(ends[0]) if ends else None)
    options = readings(said["time"], part)
    either_half = len(options) > 1
    start, day = options[0], when.day or now.date()
    if len(ends) == 1:
        start = min(options, key=lambda option: (ends[0] - option - 1) % DAY)
    elif day == now.date() and not past and "repeat" not in said:
        # Today's next one, unless that is in the small hours: "at three" is hardly ever 3 am.
        coming = [option for option in options if option > max(now.hour * HOUR + now.minute, 6 * HOUR - 1)]
        start = min(coming, default=start)
    if day == now.date() and start < now.hour * HOUR + now.minute and not past:
        if not when.day_said:
            day += timedelta(1)
        elif said.get("date", {}).keys() == {"weekday"}:
            day += timedelta(7)
    minutes = min(((end - start - 1) % DAY + 1 for end in ends), default=None)
    return replace(
        when,
        day=day + timedelta(start // DAY),
        at=on_the_clock(start),
        either_half=either_half,
        minutes=minutes,
        end=on_the_clock(start + minutes) if minutes else None,
    )


def _until(said: Slots, reader: DayReader, start: date) -> date:
    counts_from_today = said["until"].keys() & {"days", "which", "week", "months", "years"}
    last = (reader if counts_from_today else replace(reader, today=start, past=False)).read(said["until"])[1]
    if last < start:
        raise ImpossibleWhen("That ends before it starts.")
    return last


def _with_length(when: When, said: Slots, reader: DayReader, now: datetime) -> When:
    if "until" in said:
        start = when.day or reader.today
        return replace(when, day=start, last_day=_until(said, reader, start), vague=False)
    if "length" not in said:
        return when
    length = _length(said["length"], now)
    if not timedelta(0) < length <= timedelta(366):
        raise ImpossibleWhen("It has to last between a minute and a year.")
    if when.day and not when.at and length.days:
        return replace(when, last_day=when.day + timedelta(length.days - 1), vague=False)
    return replace(when, minutes=int(length.total_seconds()) // 60)


def _with_repeat(when: When, said: Slots, reader: DayReader, now: datetime) -> When:
    rule = rule_of(said["repeat"], said.get("but", {}))
    if "month" in said["repeat"]:
        reader.read(said["repeat"])  # refuses "every 30 February"
    day = first_day(rule, when.day or reader.today)
    if "count" in said:
        rule += f";COUNT={max(1, said['count'])}"
    elif "until" in said:
        rule += f";UNTIL={_until(said, reader, day):%Y%m%d}"
    if (length := said.get("length")) and length["unit"] in ("minutes", "hours"):
        when = _with_length(when, {"length": length}, reader, now)
    elif length and not said.keys() & {"count", "until"}:
        rule += f";UNTIL={day + span_of(length) - timedelta(1):%Y%m%d}"
    # "Every week" alone doesn't say on which day.
    settled = when.day_said or "BY" in rule or "DAILY" in rule
    return replace(when, day=day, last_day=None, vague=False, day_said=settled, repeat=rule)
