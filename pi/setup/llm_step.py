"""Offers an LLM, tests it, and caps its calls. It is turned on only once it has answered."""

from pydantic import ValidationError

from notes_connector.config.llm_settings import LlmSettings
from notes_connector.core.errors import NotesError
from pi.setup.guide import Guide

_SERVERS = {
    "off": "no LLM, and nothing leaves this machine",
    "openai": "with an API key",
    "url": "Ollama, llama.cpp or another server that speaks OpenAI's API",
}
_MODES = {"unsure": "only when the offline planner is in doubt", "always": "for every sentence"}


def run(guide: Guide) -> None:
    present = guide.settings.llm
    guide.say("An LLM helps with unusual wording, and adds conversation, web search and pictures.")
    guide.say("It is sent your sentence, the headings of the notes it names and, for a question, some of their lines.")
    guide.say("It is never sent anything private.")
    in_use = "off" if present.mode == "off" else "openai" if present.is_openai else "url"
    server = guide.choose("llm.server", "Which LLM", _SERVERS, "url" if guide.is_answered("llm.base_url") else in_use)
    if server == "off":
        if in_use != "off":
            guide.save({"llm.mode": "off"})
        guide.say("No LLM is used.")
        return
    from notes_connector.api import no_model, offered_models, try_llm

    chosen: dict[str, object] = {"base_url": None}
    model = present.model if server == in_use else LlmSettings().model
    if server == "url":
        chosen["base_url"] = guide.ask("llm.base_url", "Its address", present.base_url or "http://localhost:11434/v1")
    settings = _with(present, chosen)
    guide.secret(settings.key_name, "Its API key" + ", if it has one" * (server == "url"), required=server == "openai")
    if server == "url" and not guide.is_answered("llm.model"):
        if not (offered := [name for name in offered_models(settings, guide.home) if "embed" not in name]):
            raise no_model()
        guide.say(f"It offers: {', '.join(offered[:10])}.")
        model = model if model in offered else offered[0]
    chosen["model"] = guide.ask("llm.model", "Which model", model)
    chosen["mode"] = guide.choose(
        "llm.mode", "When to ask it", _MODES, "always" if present.mode == "always" else "unsure"
    )
    chosen["daily_calls"] = guide.ask("llm.daily_calls", "The most calls in a day", str(present.daily_calls))
    settings = _with(present, chosen)
    guide.say("Trying it with a made-up sentence...")
    trial = try_llm(settings, guide.home)
    guide.save({f"llm.{key}": getattr(settings, key) for key in chosen})
    guide.say(f"{settings.model} answered in {trial.seconds:.1f} s.")
    for problem, remedy in trial.doubts(settings):
        guide.warn(f"{problem} {remedy}")


def _with(settings: LlmSettings, changes: dict[str, object]) -> LlmSettings:
    try:
        return LlmSettings.model_validate(settings.model_dump() | changes)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        raise NotesError(f"That is no answer to llm.{first['loc'][0]}: {problem}.", "Run this step again.") from None
