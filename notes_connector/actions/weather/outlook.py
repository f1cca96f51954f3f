"""Puts the forecast into a sentence or two, with what was asked for first."""

from collections import Counter
from datetime import date, datetime, time
from itertools import groupby
from typing import Literal

from notes_connector.actions.action_plans import WeatherPlan
from notes_connector.actions.phrasings import capitalised
from notes_connector.actions.request import NotFound, Request
from notes_connector.actions.weather.open_meteo import FORECAST_DAYS, Forecast, Hour, forecast
from notes_connector.actions.weather.weather_requests import require_place
from notes_connector.core.descriptions import listed
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Reply, Status
from notes_connector.text.when.spoken_times import spell_time

LIKELY, POSSIBLE = 50, 20  # percent
WINDY_KMH = 35
DAYTIME = range(7, 20)

# The lowest WMO code of each kind of weather.
_SKIES = {
    0: "clear",
    2: "partly cloudy",
    3: "overcast",
    45: "fog",
    51: "drizzle",
    56: "freezing drizzle",
    61: "rain",
    65: "heavy rain",
    66: "freezing rain",
    71: "snow",
    75: "heavy snow",
    77: "snow",
    80: "showers",
    85: "snow showers",
    95: "thunderstorms",
}
_FALLING = 51


def carry_out(plan: WeatherPlan, request: Request) -> Reply:
    settings = request.workspace.settings.weather
    require_place(request)
    try:
        whole = forecast(settings)
    except NotesError as error:  # never kept for a retry: by then the question is stale
        raise NotFound(f"I can't get the forecast. {error.cause}", error.remedy) from error
    now = request.now.replace(minute=0, second=0, microsecond=0, tzinfo=None)
    hours = [hour for hour in whole.hours if _is_asked_for(hour.start, plan, now)]
    if not hours:
        raise NotFound(f"The forecast runs from now for {FORECAST_DAYS} days, and that isn't in it.")
    place = f" in {settings.place}" if settings.place else ""
    if plan.about in ("sunrise", "sunset"):
        return Reply(status=Status.ANSWERED, text=_daylight(plan, whole, place, now.date()))
    imperial = (plan.units or settings.units) == "imperial"
    days = {day: list(group) for day, group in groupby(hours, key=lambda hour: hour.start.date())}
    headings = {day: capitalised(_named(day, now.date())) + _hours(plan) + place * (day == min(days)) for day in days}
    lines = [f"{headings[day]}: {_described(days[day], plan, imperial)}." for day in days]
    verdict = None
    if plan.about in ("rain", "snow"):
        opening, verdict = _whether(plan.about, days, now.date())
        lines.insert(0, opening)
    elif hours[0].start == now and len(hours) > 1:
        lines.insert(0, f"It is {_degrees([hours[0]], imperial)} now.")
    text = ("\n" if len(days) > 1 else " ").join(lines)
    return Reply(status=Status.ANSWERED, text=text, verdict=verdict if plan.whether else None)


def _is_asked_for(start: datetime, plan: WeatherPlan, now: datetime) -> bool:
    first = plan.first_day or now.date()
    in_hours = (plan.from_time or time.min).hour <= start.hour <= (plan.to_time or time.max).hour
    return in_hours and start >= now and first <= start.date() <= (plan.last_day or first)


def _named(day: date, today: date) -> str:
    return {0: "today", 1: "tomorrow"}.get((day - today).days, f"on {day:%A} {day.day} {day:%B}")


def _hours(plan: WeatherPlan) -> str:
    start, end = plan.from_time, plan.to_time
    if start and start == end:
        return f" at {spell_time(start)}"
    return (f" from {spell_time(start)}" if start else "") + (
        f" until {spell_time(end)}" if end and end.hour < 23 else ""
    )


def _sky(hour: Hour) -> str:
    return _SKIES[max(code for code in _SKIES if code <= max(0, hour.code))]


def _chance(hour: Hour, kind: str) -> int:
    """The service gives one chance for all that falls, so the sky or else the temperature says which it would be."""
    falls = hour.code >= _FALLING
    is_snow = "snow" in _sky(hour) if falls else hour.celsius <= 0
    chance = 100 * falls if hour.chance is None else hour.chance
    return max(chance, POSSIBLE * falls) if is_snow == (kind == "snow") else 0


def _whether(kind: str, days: dict[date, list[Hour]], today: date) -> tuple[str, Literal["yes", "no"] | None]:
    for least, word in ((LIKELY, "likely"), (POSSIBLE, "possible")):
        wet = [hour for hours in days.values() for hour in hours if _chance(hour, kind) >= least]
        if wet:
            named = listed([_named(day, today) for day in dict.fromkeys(hour.start.date() for hour in wet)])
            start = f", from about {spell_time(wet[0].start.time())}" if len(days) == 1 else ""
            return f"{kind.capitalize()} is {word} {named}{start}.", "yes" if least == LIKELY else None
    return f"No {kind} is expected.", "no"


def _described(hours: list[Hour], plan: WeatherPlan, imperial: bool) -> str:
    waking = [hour for hour in hours if hour.start.hour in DAYTIME] or hours
    worst = max(hours, key=lambda hour: hour.code)
    usual = Counter(map(_sky, waking)).most_common(1)[0][0]
    parts = [f"{usual}, with {_sky(worst)} at times" if worst.code >= _FALLING and _sky(worst) != usual else usual]
    parts.append(_degrees(hours, imperial))
    if (chance := max(hour.chance or 0 for hour in hours)) >= POSSIBLE:
        snow, rain = (max(_chance(hour, kind) for hour in hours) for kind in ("snow", "rain"))
        parts.append(f"{chance}% chance of {'snow' if snow > rain else 'rain'}")
    winds = [hour.wind_kmh for hour in hours if hour.wind_kmh is not None]
    if winds and (plan.about == "wind" or max(winds) >= WINDY_KMH):
        parts.append(
            f"wind up to {round(max(winds) / 1.609)} mph" if imperial else f"wind up to {round(max(winds))} km/h"
        )
    if plan.about == "humidity" and (humid := [hour.humidity for hour in waking if hour.humidity is not None]):
        parts.append(f"humidity about {round(sum(humid) / len(humid))}%")
    return ", ".join(parts)


def _degrees(hours: list[Hour], imperial: bool) -> str:
    values = [round(hour.celsius * 1.8 + 32 if imperial else hour.celsius) for hour in hours]
    return f"{' to '.join(map(str, sorted({min(values), max(values)})))}°{'F' if imperial else 'C'}"


def _daylight(plan: WeatherPlan, whole: Forecast, place: str, today: date) -> str:
    day = plan.first_day or today
    up, down = whole.daylight.get(day, (None, None))
    if not (up and down and 0 < (down - up).total_seconds() < 24 * 3600):
        return f"The sun doesn't rise and set{place} {_named(day, today)}."
    verb, moment = ("rises", up) if plan.about == "sunrise" else ("sets", down)
    return f"The sun {verb}{place} at {spell_time(moment.time())} {_named(day, today)}."
