"""Turns what was said of a time of day into a time on the clock."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from notes_connector.text.phrases import Slots
from notes_connector.text.when.days import ImpossibleWhen
from notes_connector.text.when.spoken_times import spell, spell_time

HOUR, DAY = 60, 24 * 60

# The usual time of each part of the day, and the times that it runs from and to.
PARTS = {
    "morning": (time(9), time(0), time(12)),
    "lunchtime": (time(12, 30), time(12), time(14)),
    "afternoon": (time(15), time(12), time(18)),
    "evening": (time(18), time(17), time(23, 59)),
    "night": (time(20), time(17), time(23, 59)),
}


def readings(said: Slots, part: str | None) -> list[int]:
    """The minutes after midnight that this could mean, the likeliest first. Past 24 hours is the next day."""
    hour, minute = map(int, said["clock"]) if "clock" in said else (said["hour"], said.get("minute", 0))
    if hour > 24 or minute > 59 or said.get("to", 0) > 59 or (hour > 12 and said.get("half") == "am"):
        half = f" {said['half']}" if "half" in said else ""
        raise ImpossibleWhen(f"There is no such time as {hour}:{abs(minute):02}{half}.")
    minute -= said.get("to", 0)
    if hour > 12 or hour == 0 or ("half" not in said and said.get("clock", " ")[0][0] == "0"):
        return [(hour or (24 if minute < 0 else 0)) * HOUR + minute]
    am = hour % 12 * HOUR + minute
    pm, part = am + 12 * HOUR, said.get("part", part)
    if part == "night" and hour % 12 < 5 and said.get("half") != "pm":
        return [am + DAY]
    if "half" in said or part:
        morning = said["half"] == "am" if "half" in said else part == "morning"
        return [am % DAY if morning else pm]
    return [am, pm] if 8 <= hour <= 11 else [pm, am % DAY]


def on_the_clock(minutes: int) -> time:
    return time(minutes % DAY // HOUR, minutes % HOUR)


def moment_of(day: date, at: time, zone: tzinfo) -> datetime:
    """Refuses a time that is skipped when the clocks go forward."""
    moment = datetime.combine(day, at, zone)
    if moment.astimezone(UTC).astimezone(zone).time() != at:
        raise ImpossibleWhen(f"There is no {spell_time(at)} on {spell(day)}, as the clocks go forward then.")
    return moment


def after(moment: datetime, length: timedelta) -> datetime:
    """So much real time later, whatever the clocks do meanwhile."""
    return (moment.astimezone(UTC) + length).astimezone(moment.tzinfo)
