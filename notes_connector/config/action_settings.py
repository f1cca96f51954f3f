"""The tables of the actions."""

from datetime import time
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field

from notes_connector.config.section import Section


def known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise ValueError(f'"{name}" is not a time zone such as "Europe/Lisbon"') from None


Port = Annotated[int, Field(ge=1, le=65535)]
Security = Literal["tls", "starttls"]
Units = Literal["metric", "imperial"]


class MailSettings(Section):
    """The password is the secret `mail_password`."""

    address: str | None = None
    name: str = ""
    user: str | None = None  # the address, unless given
    imap_host: str | None = None  # known for the large providers
    imap_port: Port = 993
    imap_security: Security | None = None  # by the port, unless given
    smtp_host: str | None = None
    smtp_port: Port | None = None
    smtp_security: Security | None = None
    ca_file: str | None = None  # for a server whose certificate comes from a private authority


class CalendarSettings(Section):
    """The secrets are `caldav_password`, or `google_client_secret` and `google_refresh_token`."""

    file: str = "Calendar.ics"
    caldav_url: str | None = None
    caldav_user: str | None = None
    ca_file: str | None = None
    google_client_id: str | None = None
    google_calendar: str = "primary"
    event_minutes: int = Field(default=60, ge=1)


class ReminderSettings(Section):
    file: str = "Reminders.md"
    default_time: time = time(9)
    quiet_from: time = time(22)
    quiet_until: time = time(7)
    strict_quiet: bool = False  # hold even a reminder that was set for a time within them
    snooze_minutes: int = Field(default=10, ge=1)
    birthday_days: int = Field(default=7, ge=0, le=60)  # 0 for no announcements
    wait_for_clock: bool = True

    def is_quiet(self, at: time) -> bool:
        if self.quiet_from <= self.quiet_until:
            return self.quiet_from <= at < self.quiet_until
        return at >= self.quiet_from or at < self.quiet_until


class WeatherSettings(Section):
    """Off until it has both coordinates."""

    place: str = ""  # what replies call it
    latitude: float | None = Field(default=None, ge=-90, le=90)
    longitude: float | None = Field(default=None, ge=-180, le=180)
    units: Units = "metric"
    forecast_url: str = "https://api.open-meteo.com/v1/forecast"
    search_url: str = "https://geocoding-api.open-meteo.com/v1/search"

    @property
    def is_on(self) -> bool:
        return self.latitude is not None and self.longitude is not None


class ClipSettings(Section):
    font: str | None = None  # a file, or the file name of one that is installed
    longest_minutes: int = Field(default=10, ge=1)


class ActionSettings(Section):
    """Each field is a top-level key or table of `config.toml`."""

    time_zone: Annotated[str, AfterValidator(known_zone)] | None = None  # the system's, unless given
    mail: MailSettings = Field(default_factory=MailSettings)
    calendar: CalendarSettings = Field(default_factory=CalendarSettings)
    reminders: ReminderSettings = Field(default_factory=ReminderSettings)
    weather: WeatherSettings = Field(default_factory=WeatherSettings)
    clips: ClipSettings = Field(default_factory=ClipSettings)

    @property
    def zone(self) -> ZoneInfo:
        if self.time_zone:
            return ZoneInfo(self.time_zone)
        from tzlocal import get_localzone_name

        try:
            return ZoneInfo(get_localzone_name() or "UTC")
        except (LookupError, ValueError, OSError):  # a system whose zone has no name
            return ZoneInfo("UTC")
