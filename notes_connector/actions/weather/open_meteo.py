"""Open-Meteo's forecast and place search. Every forecast request is the same, so it tells them nothing but where."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from notes_connector.actions.https import call
from notes_connector.config.action_settings import WeatherSettings
from notes_connector.core.errors import NotesError

FORECAST_DAYS = 16  # all that it offers
PATIENCE_SECONDS = 6  # somebody is waiting for the answer
_HOURLY = "temperature_2m,precipitation_probability,weather_code,wind_speed_10m,relative_humidity_2m"


@dataclass(frozen=True)
class Hour:
    start: datetime  # on the place's clock, with no zone
    celsius: float
    chance: int | None  # of rain or snow, in percent; some regions' models have none
    code: int  # WMO 4677
    wind_kmh: float | None
    humidity: int | None


@dataclass(frozen=True)
class Forecast:
    hours: list[Hour]
    daylight: dict[date, tuple[datetime, datetime]]


@dataclass(frozen=True)
class Town:
    name: str
    region: str
    country: str  # its two letters
    latitude: float
    longitude: float


def forecast(settings: WeatherSettings) -> Forecast:
    where = {name: f"{getattr(settings, name):.2f}" for name in ("latitude", "longitude")}  # to about a kilometre
    wanted = {"hourly": _HOURLY, "daily": "sunrise,sunset", "timezone": "auto", "forecast_days": str(FORECAST_DAYS)}
    answer = _get(settings.forecast_url, where | wanted)
    try:
        hourly, daily = answer["hourly"], answer["daily"]
        rows = zip(hourly["time"], *(hourly[name] for name in _HOURLY.split(",")), strict=True)
        hours = [Hour(datetime.fromisoformat(row[0]), *row[1:]) for row in rows if None not in (row[1], row[3])]
        days = zip(daily["time"], daily["sunrise"], daily["sunset"], strict=True)
        return Forecast(
            hours,
            {
                date.fromisoformat(day): (datetime.fromisoformat(up), datetime.fromisoformat(down))
                for day, up, down in days
                if up and down
            },
        )
    except (KeyError, TypeError, ValueError):
        raise _unreadable() from None


def towns_called(name: str, settings: WeatherSettings) -> list[Town]:
    """The likeliest first. It searches by the name alone, so what follows a comma narrows the results here."""
    name, _, region = (part.strip() for part in name.partition(","))
    try:
        towns = [
            Town(
                one["name"],
                ", ".join(filter(None, [one.get("admin1"), one.get("country")])),
                one.get("country_code", ""),
                one["latitude"],
                one["longitude"],
            )
            for one in _get(settings.search_url, {"name": name, "count": "20"}).get("results", [])
        ]
    except (AttributeError, KeyError, TypeError):
        raise _unreadable() from None
    return [town for town in towns if region.casefold() in f"{town.region} {town.country}".casefold()] or towns


def _get(url: str, query: dict[str, str]) -> Any:
    response = call("GET", url, params=query, timeout=PATIENCE_SECONDS)
    if not response.is_success:
        raise NotesError(
            f"Open-Meteo refused the request (HTTP {response.status_code}).", "Check [weather] in config.toml."
        )
    try:
        return response.json()
    except ValueError:
        raise _unreadable() from None


def _unreadable() -> NotesError:
    return NotesError("Open-Meteo's answer can't be read.", "Try again later.")
