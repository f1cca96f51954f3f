"""Turns what was said of a day into days on the calendar."""

from calendar import month_name
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import SA, relativedelta, weekday

from notes_connector.core.errors import NotesError
from notes_connector.text.phrases import Slots
from notes_connector.text.when.spoken_times import spell

Days = tuple[date, date]  # the first and the last


class ImpossibleWhen(NotesError):
    """No such day or time exists."""


def span_of(span: Slots) -> relativedelta:
    count, unit = span["count"] + span.get("half", 0) / 2, span["unit"]
    if unit in ("months", "years"):
        months = count * (12 if unit == "years" else 1)
        if months > 1200:
            raise ImpossibleWhen("That is too far off.")
        return relativedelta(months=int(months), days=round(months % 1 * 30) + span.get("days", 0))
    minutes = {"minutes": 1, "hours": 60, "days": 1440, "weeks": 10_080, "fortnights": 20_160}[unit]
    return relativedelta(days=span.get("days", 0), minutes=round(count * minutes) + span.get("minutes", 0))


def _day_within(first: date, last: date, said: Slots) -> date:
    """A week ends on Friday, though its last day is Sunday."""
    days = [first + timedelta(n) for n in range((last - first).days + 1)]
    if "working" in said or (said.get("period") == "week" and said["edge"] != "nth"):
        days = [day for day in days if day.weekday() < 5]
    nth = {"start": 1, "middle": (len(days) + 1) // 2, "end": -1}.get(said["edge"]) or said["nth"]
    if not 0 < abs(nth) <= len(days):
        raise ImpossibleWhen("That doesn't have so many days.")
    return days[nth - (nth > 0)]


def _week_within(first: date, last: date, said: Slots) -> Days:
    nth, length = said["nth"], said["stretch"]
    start = first + timedelta(7 * (nth - 1)) if nth > 0 else last + timedelta(7 * nth + 1)
    if not first <= start <= last:
        raise ImpossibleWhen("That month doesn't have so many weeks.")
    start += relativedelta(weekday=SA) if length == 2 else relativedelta()
    return start, start + timedelta(length - 1)


@dataclass(frozen=True)
class DayReader:
    """Where the year, month or week is left unsaid, takes the nearest one from `today` on, or back if `past`."""

    today: date
    order: str
    past: bool = False

    def read(self, said: Slots) -> Days:
        first, last = self.read(said["base"]) if "base" in said else self._days(said)
        if "edge" in said:
            first = last = _day_within(first, last, said)
        if "plus" in said:
            first = last = last + span_of(said["plus"])
        if "minus" in said:
            first = last = first - span_of(said["minus"])
        if "way" in said:  # "the Friday before Christmas"
            beyond = (last if said["way"] > 0 else first) + timedelta(said["way"])
            first = last = beyond + relativedelta(weekday=weekday(said["weekday"], said["way"]))
        if last < self.today and not self.past:  # "the start of the month", said on the 9th, is next month's
            if said.get("coming") and not said["which"]:
                return self.read(said | {"which": 1})
            if said.get("base", {}).get("coming") and not said["base"]["which"]:
                return self.read(said | {"base": said["base"] | {"which": 1}})
        if not 1900 <= first.year <= 2200:
            raise ImpossibleWhen(f"The year {first.year} is too far off.")
        return first, last

    def _days(self, said: Slots) -> Days:
        if "period" in said:
            return self._period(said["period"], said["which"])
        if "days" in said:
            day = self.today + timedelta(said["days"])
        elif "easter" in said:
            years = (self.today.year, self.today.year + (-1 if self.past else 1))
            day = self._nearest([(easter(year) + timedelta(said["easter"]),) * 2 for year in years])[0]
        elif "figures" in said or "day" in said:
            day = self._date(said | self._figures(said["figures"]) if "figures" in said else said)
        elif "month" in said or "months" in said:
            return self._in_month(said)
        else:
            day = self._weekday(said)
        return day, day

    def _figures(self, figures: list[int]) -> Slots:
        if figures[0] > 999:
            return dict(zip(("year", "month", "day"), figures, strict=True))
        # "8/27" can be read only one way, whatever the usual order.
        day_first = figures[0] > 12 if (figures[0] > 12) != (figures[1] > 12) else self.order == "dmy"
        names = ("day", "month", "year") if day_first else ("month", "day", "year")
        said = dict(zip(names, figures, strict=False))
        if not 1 <= said["month"] <= 12:
            raise ImpossibleWhen(f"There is no month {said['month']}: I read dates with the {names[0]} first.")
        return said | {"year": 2000 + said["year"]} if said.get("year", 100) < 100 else said

    def _months(self, said: Slots) -> list[date]:
        """The first day of each month that could be meant, the likeliest first."""
        start, step = self.today.replace(day=1), -1 if self.past else 1
        if "months" in said:
            return [start + relativedelta(months=said["months"])]
        if "month" not in said:
            return [start + relativedelta(months=step * n) for n in range(4)]
        if not 1 <= said["month"] <= 12:
            raise ImpossibleWhen(f"There is no month {said['month']}.")
        if "year" in said or "years" in said:
            return [date(max(1, said.get("year", start.year + said.get("years", 0))), said["month"], 1)]
        return [date(start.year + step * n, said["month"], 1) for n in range(9)]

    def _nearest(self, options: list[Days]) -> Days:
        ahead = (days for days in options if (days[0] <= self.today if self.past else days[1] >= self.today))
        return next(ahead, options[0])

    def _date(self, said: Slots) -> date:
        months, options = self._months(said), []
        for month in months:
            with suppress(ValueError):
                options.append((month.replace(day=said["day"]),) * 2)
        if not options:
            named = month_name[months[0].month] if "month" in said or "months" in said else "in any month"
            raise ImpossibleWhen(f"There is no {said['day']} {named}{f' {months[0].year}' * (len(months) == 1)}.")
        day = self._nearest(options)[0]
        if said.get("weekday", day.weekday()) != day.weekday():
            raise ImpossibleWhen(f"That date isn't on that day of the week: it is {spell(day)}.")
        return day

    def _in_month(self, said: Slots) -> Days:
        options = [(month, month + relativedelta(day=31)) for month in self._months(said)]
        if "stretch" in said:
            return self._nearest([_week_within(first, last, said) for first, last in options])
        if "weekday" not in said:
            return self._nearest(options)
        nth = relativedelta(weekday=weekday(said["weekday"], said["nth"]))
        days = [(last if said["nth"] < 0 else first) + nth for first, last in options]
        day = self._nearest([(day, day) for day in days])[0]
        if day.month != options[0][0].month:
            raise ImpossibleWhen("That month doesn't have so many of that weekday.")
        return day, day

    def _weekday(self, said: Slots) -> date:
        """ "Next Friday" is the Friday of next week; "last Friday" the one just gone."""
        ahead: int = said["weekday"] - self.today.weekday()
        which = said.get("which")
        if "week" in said or which == 1:
            return self.today + timedelta(ahead + 7 * said.get("week", 1))
        if which == -1:
            return self.today - timedelta(-ahead % 7 or 7)
        return self.today - timedelta(-ahead % 7) if self.past else self.today + timedelta(ahead % 7)

    def _period(self, period: str, which: int) -> Days:
        if period == "year":
            return date(self.today.year + which, 1, 1), date(self.today.year + which, 12, 31)
        if period == "month":
            return self._in_month({"months": which})
        if period == "quarter":
            first = self.today + relativedelta(day=1, months=3 * which - (self.today.month - 1) % 3)
            return first, first + relativedelta(months=3, days=-1)
        monday = self.today + timedelta(7 * which - self.today.weekday())
        return monday + timedelta(5 if period == "weekend" else 0), monday + timedelta(6)
