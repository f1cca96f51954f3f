"""Reads a question about the weather."""

from datetime import time, timedelta

from notes_connector.actions.action_plans import WeatherPlan
from notes_connector.actions.phrasings import drop, mentions, take, trim
from notes_connector.actions.request import NotFound, Request
from notes_connector.text.names import fold
from notes_connector.text.when.clocks import PARTS

_EARLIEST = time(6)  # nobody means 3 am by "tomorrow morning"


def read(request: Request) -> WeatherPlan:
    home, text, today = request.workspace.settings.weather, request.text, request.now.date()
    require_place(request)
    when = request.when(text)
    named = take("elsewhere", drop("here", when.rest), anywhere=True)[0]
    if named and fold(home.place).partition(" ")[0] not in fold(place := trim(named["place"], "article")).split():
        raise NotFound(f"I have the weather only for {home.place or 'your own place'}, not for {place}.")
    first, last = when.day or today, when.last_day
    if not when.day and mentions("a_week", text):
        last = today + timedelta(6)
    if (last or first) < today or mentions("in_the_past", text):
        raise NotFound("I have only the forecast, not the weather that has been.")
    _, start, end = PARTS.get(when.part or "", (None, None, None))
    about = (take("weather_topic", text, anywhere=True)[0] or {}).get("about")
    return WeatherPlan(
        first_day=max(first, today),
        last_day=last,
        from_time=when.at or (start and max(start, _EARLIEST)),
        to_time=when.end or when.at or end,
        about=about,
        whether=about in ("rain", "snow") and take("yes_or_no", text)[0] is not None and not mentions("dry", text),
        units=(take("degrees", text, anywhere=True)[0] or {}).get("units"),
    )


def require_place(request: Request) -> None:
    if not request.workspace.settings.weather.is_on:
        raise NotFound("I have no place for the weather yet.", "Give yours with `inmynotes setup --only actions`.")
