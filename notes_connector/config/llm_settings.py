"""The `[llm]` table."""

from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from notes_connector.config.section import Section


class LlmSettings(Section):
    mode: Literal["off", "unsure", "always"] = "off"
    base_url: str | None = None  # OpenAI's if unset
    model: str = Field(default="gpt-6-luna", min_length=1)
    reasoning_effort: str = "none"  # empty to leave it to the model
    timeout: float = Field(default=7, gt=0, le=600)  # seconds for a whole command, leaving one to plan it offline
    daily_calls: int = Field(default=200, ge=0, le=100_000)
    conversation: bool = True
    image_model: str = "gpt-image-2.6-flare"
    place: str = ""  # where "the weather" is

    @field_validator("mode", mode="before")
    @classmethod
    def _any_case(cls, mode: object) -> object:
        return mode.strip().lower() if isinstance(mode, str) else mode

    @field_validator("base_url")
    @classmethod
    def _is_a_url(cls, url: str | None) -> str | None:
        if not url:
            return None
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("it should be an address such as http://localhost:11434/v1")
        return url.strip().rstrip("/") + "/v1" * (not parts.path.strip("/"))

    @property
    def is_openai(self) -> bool:
        return self.base_url is None or urlsplit(self.base_url).hostname == "api.openai.com"

    @property
    def key_name(self) -> str:
        """The secret that holds the key. There are two, so that OpenAI's never goes to another server."""
        return "openai_key" if self.is_openai else "llm_key"
