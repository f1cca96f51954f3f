"""One made-up sentence through the configured LLM, for `setup` and `doctor`. It sends nothing of the user's."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from notes_connector.config.home import Home
from notes_connector.config.llm_settings import LlmSettings
from notes_connector.config.secrets import Secrets
from notes_connector.llm.failures import LlmFailure, LlmTimeout
from notes_connector.llm.prompts import load_prompts
from notes_connector.llm.schemas import NOTE_TYPES, plans_schema, read_plans
from notes_connector.llm.server import Server

PATIENCE_SECONDS = 90  # a local server may have to load its model first
LISTING_SECONDS = 10
_SAMPLE = {
    "people": [{"person": "Robin", "headings": [["Likes"], ["Likes", "Food"], ["Dislikes"], ["Dislikes", "Food"]]}],
    "said": "Robin can't stand radishes",
}


@dataclass(frozen=True)
class Trial:
    seconds: float
    understood: bool
    shutdown_date: str | None

    def doubts(self, settings: LlmSettings) -> Iterator[tuple[str, str]]:
        """Each problem with its remedy."""
        if not self.understood:
            yield "It misread the test sentence, so most of its plans will be set aside.", "Choose a larger model."
        if self.seconds > settings.timeout:
            yield (
                f"That is longer than the {settings.timeout:g} s allowed.",
                "Choose a quicker model, or raise llm.timeout.",
            )
        if self.shutdown_date:
            yield (
                f"{settings.model} is retired on {self.shutdown_date}.",
                "Choose another with `inmynotes setup --only llm`.",
            )


def try_llm(settings: LlmSettings, home: Home) -> Trial:
    """Raises LlmFailure."""
    server, prompt = Server(settings, Secrets(home)), load_prompts(home.config)["plan"]

    def attempt() -> tuple[dict[str, Any], float]:
        began = time.monotonic()
        deadline = began + max(PATIENCE_SECONDS, settings.timeout)
        return server.ask_json(
            prompt, json.dumps(_SAMPLE), plans_schema(NOTE_TYPES), deadline
        ), time.monotonic() - began

    try:
        answer, seconds = attempt()
    except LlmFailure as failure:
        if not settings.is_openai and not isinstance(failure, LlmTimeout) and _has_no_model(settings, home):
            raise no_model() from None
        raise
    if seconds > settings.timeout and not settings.is_openai:
        answer, seconds = attempt()  # the first may have waited for the model to load
    plans = read_plans(answer, NOTE_TYPES)
    understood = any(
        plan.get("item", "").lower() == "radishes" and "Dislikes" in " ".join(plan.get("location", ()))
        for plan in plans
    )
    shutdown_date = None
    with suppress(LlmFailure):  # not every server describes its models
        deadline = time.monotonic() + LISTING_SECONDS
        shutdown_date = server.call(lambda client: client.models.retrieve(settings.model).shutdown_date, deadline)
    return Trial(seconds, understood, shutdown_date)


def offered_models(settings: LlmSettings, home: Home) -> list[str]:
    """With no model pulled, Ollama's list is null."""
    server, deadline = Server(settings, Secrets(home)), time.monotonic() + LISTING_SECONDS
    return server.call(lambda client: [model.id for model in client.models.list().data or ()], deadline)


def no_model() -> LlmFailure:
    remedy = "With Ollama, fetch one with `ollama pull NAME`. Then run `inmynotes setup --only llm`."
    return LlmFailure("The LLM's server has no model yet.", remedy)


def _has_no_model(settings: LlmSettings, home: Home) -> bool:
    with suppress(LlmFailure):
        return not offered_models(settings, home)
    return False
