"""Days and times in words."""

from datetime import date, time


def spell(day: date, at: time | None = None) -> str:
    """A day and time in words that can't be read two ways: Monday 3 March 2031 at 2:30 pm."""
    words = f"{day:%A} {day.day} {day:%B %Y}"
    return words if at is None else f"{words} at {spell_time(at)}"


def spell_days(first: date, last: date | None) -> str:
    return spell(first) if last in (None, first) else f"{spell(first)} to {spell(last or first)}"


def spell_time(at: time) -> str:
    return f"{at.hour % 12 or 12}{f':{at.minute:02}' if at.minute else ''} {'am' if at.hour < 12 else 'pm'}"
