"""Sets up mail, the calendar and the weather, and tries each before saving it."""

import re

from notes_connector.api import ADDRESS, account, tls_context
from notes_connector.config.action_settings import MailSettings, known_zone
from notes_connector.core.errors import NotesError
from pi.setup.guide import Guide

MOST_TOWNS = 5

_COORDINATES = re.compile(r"([-+]?\d+(?:\.\d+)?)[,;\s]+([-+]?\d+(?:\.\d+)?)")
_CALENDARS = {
    "file": "a file in your vault",
    "caldav": "a CalDAV server, such as Nextcloud, Fastmail or iCloud",
    "google": "Google Calendar",
}
_NO_REMOTE_CALENDAR = dict.fromkeys(("calendar.caldav_url", "calendar.google_client_id"))


def run(guide: Guide) -> None:
    _time_zone(guide)
    if guide.confirm("mail.enabled", "Set up mail?", guide.is_answered("mail")):
        _mail(guide)
    calendar = guide.settings.calendar
    present = "caldav" if calendar.caldav_url else "google" if calendar.google_client_id else "file"
    asked_for = guide.is_answered("calendar") or not guide.unattended
    kind = guide.choose("calendar.kind", "Where do events go?", _CALENDARS, present)
    if kind == "file":
        if present != "file":
            guide.save(_NO_REMOTE_CALENDAR)
        guide.say(f"Events go to {_CALENDARS[kind]}.")
    elif asked_for and (kind != present or guide.confirm("calendar.again", "Sign in again?", guide.unattended)):
        (_caldav if kind == "caldav" else _google)(guide)
    if guide.confirm("weather.enabled", "Set a place for the weather?", guide.is_answered("weather")):
        _weather(guide)


def _time_zone(guide: Guide) -> None:
    present = guide.settings.zone.key
    if (zone := guide.ask("time_zone", "Your time zone", present)) != present:
        try:
            guide.save({"time_zone": known_zone(zone)})
        except ValueError as error:
            raise NotesError(f"{error}.", "Run setup again.") from None
    if guide.unattended:
        guide.say(f"Your time zone: {guide.settings.zone.key}")


def _mail(guide: Guide) -> None:
    from notes_connector.api import open_mailbox, open_smtp

    old = guide.settings.mail
    address = guide.ask("mail.address", "Your email address", old.address)
    if not ADDRESS.fullmatch(address):
        raise NotesError(f'"{address}" is no email address.', "Run setup again.")
    table: dict[str, object] = {
        "address": address,
        "name": guide.ask("mail.name", "Your name, as mail shows it", old.name),
    }
    old = old if address == old.address else MailSettings(ca_file=old.ca_file)
    if (domain := address.rpartition("@")[2].lower()) in account.PROVIDERS:
        guide.say("This provider needs an app password, made in its security settings with two-step sign-in on.")
    else:
        table["user"] = guide.ask("mail.user", "User name", old.user or address)
        for name, port in (("imap", old.imap_port), ("smtp", old.smtp_port or 465)):
            default = getattr(old, f"{name}_host") or f"{name}.{domain}"
            table[f"{name}_host"] = guide.ask(f"mail.{name}_host", f"{name.upper()} server", default)
            table[f"{name}_port"] = _port(guide.ask(f"mail.{name}_port", f"{name.upper()} port", str(port)))
    guide.secret(account.PASSWORD, "Mail password")
    table = old.model_dump(exclude_defaults=True) | table
    trying = account.mail_account(MailSettings.model_validate(table), guide.secrets)
    with open_mailbox(trying), open_smtp(trying):
        guide.save({f"mail.{name}": table.get(name) for name in MailSettings.model_fields})
    guide.say("Mail works. Nothing is ever sent without your yes.")


def _port(answer: str) -> int:
    if not answer.isdecimal() or not 0 < int(answer) < 65536:
        raise NotesError(f'"{answer}" is no port.', "Give a number such as 993.")
    return int(answer)


def _caldav(guide: Guide) -> None:
    from notes_connector.api import caldav

    old = guide.settings.calendar
    url = guide.ask("calendar.caldav_url", "The address of the server, or of one calendar", old.caldav_url)
    user = guide.ask("calendar.caldav_user", "User name", old.caldav_user)
    login = user, guide.secret(caldav.PASSWORD, "Calendar password"), tls_context(old.ca_file)
    try:
        found = caldav.Server(url if "://" in url else f"https://{url}", *login).calendars()
    except caldav.OtherHost as onward:  # as iCloud does
        if not guide.confirm("calendar.follow", f"The server points to {onward.url}. Sign in there too?", False):
            raise
        found = caldav.Server(onward.url, *login).calendars()
    by_name = {name: address for address, name in found.items()}
    if not by_name:
        raise NotesError("That account has no calendar of events.", "Make one there, and run setup again.")
    name = next(iter(by_name))
    if len(by_name) > 1 or guide.is_answered("calendar.name"):
        name = guide.choose("calendar.name", "Which calendar?", dict.fromkeys(by_name, ""))
    guide.save(_NO_REMOTE_CALENDAR | {"calendar.caldav_url": by_name[name], "calendar.caldav_user": user})
    guide.say(f"Events go to {name}.")


def _weather(guide: Guide) -> None:
    from notes_connector.api import forecast, towns_called

    old = guide.settings.weather
    guide.say("Forecasts come from Open-Meteo.com, which is sent only coordinates. A town is looked up there, once.")
    place = guide.ask("weather.place", "Your town, or latitude and longitude", old.place or None)
    units = old.units
    if typed := _COORDINATES.fullmatch(place):
        place, latitude, longitude = "", float(typed[1]), float(typed[2])
    else:
        towns = {f"{town.name}, {town.region}": town for town in reversed(towns_called(place, old)[:MOST_TOWNS])}
        if not towns:
            raise NotesError(f'Open-Meteo knows no place called "{place}".', "Give a larger town, or coordinates.")
        names = list(reversed(towns))
        town = towns[guide.choose("weather.which", "Which?", dict.fromkeys(names, ""), "1") if names[1:] else names[0]]
        place, latitude, longitude = town.name, town.latitude, town.longitude
        units = "imperial" if town.country == "US" and not old.is_on else units
        guide.say(f"That is {town.name}, {town.region}.")
    if abs(latitude) > 90 or abs(longitude) > 180:
        raise NotesError("There is no such latitude and longitude.", "Give them in degrees, such as 53.8, -1.55.")
    table = {"place": place, "latitude": round(latitude, 2), "longitude": round(longitude, 2)}
    table["units"] = guide.choose("weather.units", "Units", {"metric": "°C, km/h", "imperial": "°F, mph"}, units)
    forecast(old.model_copy(update=table))
    guide.save({f"weather.{name}": value for name, value in table.items()})
    guide.say('The weather works. Try "will it rain tomorrow?"')


def _google(guide: Guide) -> None:
    from notes_connector.api import google_login
    from pi.setup.google_consent import consent

    guide.say("In Google Cloud, turn on the Calendar API and make an OAuth client of the type Desktop app.")
    client_id = guide.ask("calendar.google_client_id", "Client ID", guide.settings.calendar.google_client_id)
    client = google_login.Client(client_id, guide.secret(google_login.CLIENT_SECRET, "Client secret"))
    if guide.unattended:
        client.access_token(guide.secret(google_login.REFRESH_TOKEN, "Google refresh token"))
    else:
        guide.secrets.set(google_login.REFRESH_TOKEN, consent(client, guide))
    guide.save(_NO_REMOTE_CALENDAR | {"calendar.google_client_id": client_id})
    guide.say("Events go to Google Calendar.")
