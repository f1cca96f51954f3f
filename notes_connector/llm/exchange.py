"""All of one command's calls: each is counted against the day's cap, and recorded before it is sent."""

import json
import time
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, TypeVar

import openai

from notes_connector.llm.failures import LlmFailure
from notes_connector.llm.prompts import load_prompts
from notes_connector.llm.server import Server
from notes_connector.vault.workspace import Workspace

_CALLS = "llm calls"
_T = TypeVar("_T")


def calls_today(workspace: Workspace) -> int:
    return sum(key.startswith(_today(workspace)) for key in workspace.journal.store(_CALLS).items())


def _today(workspace: Workspace) -> str:
    return datetime.now(workspace.settings.zone).date().isoformat()


class Exchange:
    def __init__(self, workspace: Workspace, server: Server, command_id: str, deadline: float) -> None:
        self.settings = workspace.settings.llm
        self.prompts = load_prompts(workspace.home.config)
        self._workspace = workspace
        self._server = server
        self._command_id = command_id
        self._deadline = deadline

    def restart_clock(self) -> None:
        """For a later step of a request that has no offline reading to hurry back to."""
        self._deadline = time.monotonic() + self.settings.timeout

    def ask(self, prompt: str, facts: Mapping[str, object], schema: dict[str, Any]) -> dict[str, Any]:
        message = json.dumps(facts, ensure_ascii=False)
        self._account_for(message)
        return self._server.ask_json(prompt, message, schema, self._deadline)

    def call(self, message: str, request: Callable[[openai.OpenAI], _T], seconds: float) -> _T:
        """A slow request, which sends `message` and nothing else of the user's."""
        self._account_for(message)
        return self._server.call(request, time.monotonic() + max(seconds, self.settings.timeout))

    def _account_for(self, message: str) -> None:
        store, today = self._workspace.journal.store(_CALLS), _today(self._workspace)
        made = store.items()
        for key in made:
            if not key.startswith(today):
                store.delete(key)
        # Each call claims a numbered slot, so that two processes can't both take the last.
        slots = (f"{today}/{number}" for number in range(self.settings.daily_calls))
        if not any(slot not in made and store.add(slot, True) for slot in slots):
            cause = f"The LLM has had its {self.settings.daily_calls} calls for {today}."
            raise LlmFailure(cause, "Raise llm.daily_calls for more.")
        self._workspace.journal.disclose(self._command_id, message)
