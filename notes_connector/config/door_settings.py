"""The tables of the network doors."""

from pydantic import Field

from notes_connector.config.section import Section


class WebhookSettings(Section):
    host: str = "127.0.0.1"
    port: int = Field(default=8484, ge=0, le=65535)
    wait_seconds: float = Field(default=8, ge=0)  # IFTTT hangs up after about 12, and Twilio after 15
    requests_per_minute: int = Field(default=600, ge=1)
    phrases: dict[str, str] = Field(default_factory=dict)  # a fixed phrase, and the command that it stands for


class PageSettings(Section):
    hosts: tuple[str, ...] = ()  # names that the page answers to, besides this machine's own


class NgrokSettings(Section):
    domain: str | None = None
    agent: str | None = None  # the ngrok program; downloaded if this isn't set

    @property
    def url(self) -> str | None:
        return "https://" + self.domain.split("://")[-1].strip("/ ") if self.domain else None


class SmsSettings(Section):
    numbers: dict[str, str] = Field(default_factory=dict)  # a phone number, and "owner" or a member's name
    public_url: str | None = None  # where Twilio reaches us; the ngrok domain if this isn't set


class TelegramSettings(Section):
    api_url: str = "https://api.telegram.org"


class WyomingSettings(Section):
    enabled: bool = False
    host: str = "0.0.0.0"
    port: int = Field(default=10584, ge=0, le=65535)
    allowed: tuple[str, ...] = ()  # addresses or networks


class DoorSettings(Section):
    """Each field is a top-level table of `config.toml`."""

    webhook: WebhookSettings = Field(default_factory=WebhookSettings)
    page: PageSettings = Field(default_factory=PageSettings)
    ngrok: NgrokSettings = Field(default_factory=NgrokSettings)
    sms: SmsSettings = Field(default_factory=SmsSettings)
    telegram: TelegramSettings = Field(default_factory=TelegramSettings)
    wyoming: WyomingSettings = Field(default_factory=WyomingSettings)
