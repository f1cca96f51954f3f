"""Talks to OpenAI, or a server like it, and learns from its complaints which parameters it takes."""

import json
import os
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import openai

from notes_connector.config.llm_settings import LlmSettings
from notes_connector.config.secrets import Secrets
from notes_connector.llm.failures import BadAnswer, LlmFailure, LlmTimeout
from notes_connector.llm.model_load import LOAD_SECONDS, ModelLoad

MOST_TOKENS = 1500  # a model's reasoning counts too
_FORMATS = ("json_schema", "json_object", "text")
_SETUP = "Run `inmynotes setup --only llm` to change it."
_T = TypeVar("_T")


@dataclass(frozen=True)
class Dialect:
    token_limit: str
    format: str = _FORMATS[0]
    refused: tuple[str, ...] = ()

    def after(self, complaint: str) -> "Dialect | None":
        """What to try next, given the text of a 400."""
        if self.token_limit in complaint and self.token_limit not in self.refused:
            other = "max_tokens" if self.token_limit == "max_completion_tokens" else "max_completion_tokens"
            return replace(self, token_limit=other, refused=(*self.refused, self.token_limit))
        for word, parameter in (("reasoning", "reasoning_effort"), ("think", "reasoning_effort"), ("store", "store")):
            if word in complaint and parameter not in self.refused:
                return replace(self, refused=(*self.refused, parameter))
        if self.format != _FORMATS[-1] and any(word in complaint for word in ("format", "schema", "json", "grammar")):
            return replace(self, format=_FORMATS[_FORMATS.index(self.format) + 1])
        return None


class Server:
    def __init__(self, settings: LlmSettings, secrets: Secrets) -> None:
        self.settings = settings
        self._secrets = secrets
        self._load = ModelLoad()
        # Ollama ignores max_completion_tokens without a word, whereas OpenAI refuses max_tokens aloud.
        self._dialect = Dialect("max_completion_tokens" if settings.is_openai else "max_tokens")

    def ask_json(self, prompt: str, message: str, schema: dict[str, Any], deadline: float) -> dict[str, Any]:
        """A JSON object, which may not fit the schema: some servers don't enforce one."""
        prompt += "" if "json" in prompt.lower() else "\nReply with JSON."  # JSON mode insists on the word
        messages = [{"role": "system", "content": prompt}, {"role": "user", "content": message}]
        return self.call(lambda client: _read_json(self._complete(client, messages, schema)), deadline)

    def call(self, request: Callable[[openai.OpenAI], _T], deadline: float) -> _T:
        """Make a request by a `time.monotonic` deadline. The client's own time-out restarts with each byte."""
        if (seconds := deadline - time.monotonic()) <= 0:
            raise LlmTimeout
        settings, key = self.settings, self._key()
        result: Future[_T] = Future()
        may_linger = not settings.is_openai and self._load.begin(str(settings.base_url), settings.model, key)
        patience = max(seconds, LOAD_SECONDS) if may_linger else seconds
        client = openai.OpenAI(api_key=key, base_url=settings.base_url, timeout=patience, max_retries=0)

        def ask() -> _T:
            try:
                with client:
                    return request(client)
            finally:
                if may_linger:
                    self._load.end()

        def work() -> None:
            try:
                result.set_result(ask())
            except Exception as error:
                result.set_exception(error)

        threading.Thread(target=work, name="llm", daemon=True).start()
        try:
            return result.result(deadline - time.monotonic())
        except (TimeoutError, openai.APITimeoutError):
            if not may_linger:
                client.close()
            raise LlmTimeout from None
        except openai.APIConnectionError:
            raise LlmFailure("I can't reach the LLM.", "Check the network, and llm.base_url.") from None
        except openai.APIStatusError as error:
            raise _explain(error, settings) from None
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError, RecursionError):
            raise BadAnswer from None  # the client checks no reply's shape

    def _key(self) -> str:
        key = self._secrets.get(self.settings.key_name)
        if self.settings.is_openai and not (key := key or os.environ.get("OPENAI_API_KEY")):
            raise LlmFailure("The LLM has no API key.", "Run `inmynotes setup --only llm` to give it one.")
        if key and not (key.strip().isascii() and key.strip().isprintable()):
            raise LlmFailure("The LLM's API key has characters that no key has.", _SETUP)
        return (key or "").strip() or "none"

    def _complete(self, client: openai.OpenAI, messages: list[dict[str, str]], schema: dict[str, Any]) -> Any:
        dialect = self._dialect
        while True:
            try:
                completion = client.chat.completions.create(**self._parameters(dialect, messages, schema))
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if (plainer := dialect.after(str(error.body).lower())) is None:
                    raise
                dialect = plainer
            else:
                self._dialect = dialect
                return completion.choices[0]

    def _parameters(self, dialect: Dialect, messages: list[dict[str, str]], schema: dict[str, Any]) -> dict[str, Any]:
        parameters: dict[str, Any] = {"model": self.settings.model, "messages": messages, "store": False}
        parameters[dialect.token_limit] = MOST_TOKENS
        if self.settings.reasoning_effort:
            parameters["reasoning_effort"] = self.settings.reasoning_effort
        if dialect.format == "json_schema":
            described = {"name": "reply", "strict": True, "schema": schema}
            parameters["response_format"] = {"type": "json_schema", "json_schema": described}
        elif dialect.format == "json_object":
            parameters["response_format"] = {"type": "json_object"}
        return {name: value for name, value in parameters.items() if name not in dialect.refused}


def _read_json(choice: Any) -> dict[str, Any]:
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise LlmFailure("The LLM refused that request.")
    if choice.finish_reason == "length":
        raise BadAnswer
    text = choice.message.content.rpartition("</think>")[2]  # local models may think aloud, and fence their JSON
    found, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
    json.dumps(found, ensure_ascii=False).encode()  # raises for half an emoji, which the journal couldn't store
    return dict(found)


def _explain(error: openai.APIStatusError, settings: LlmSettings) -> LlmFailure:
    complaint = str(error.body).lower()
    if error.status_code in (401, 403):
        return LlmFailure("The LLM refused the API key.", _SETUP)
    if error.status_code == 404 and not settings.is_openai and re.search(r"model .* not found", complaint):
        remedy = (
            f"With Ollama, run `ollama pull {settings.model}`. Or choose another with `inmynotes setup --only llm`."
        )
        return LlmFailure(f"The LLM's server doesn't have {settings.model}.", remedy)
    if error.status_code in (404, 410) or "model_not_found" in complaint:
        return LlmFailure("The LLM's model is retired, or that server doesn't offer it.", _SETUP)
    if "insufficient_quota" in complaint:
        return LlmFailure("The LLM's account is out of credit.", "Top it up, or turn the LLM off.")
    if error.status_code == 429:
        return LlmFailure("The LLM is getting too many requests.")
    if "moderation" in complaint or "content_policy" in complaint:
        return LlmFailure("The LLM refused that request.")
    if "context" in complaint:
        return LlmFailure("The request was too long for the LLM.", "Give the model a context of 8,192 tokens or more.")
    return LlmFailure(f"The LLM answered with error {error.status_code}.")
