"""What a step of setup talks through. A step is a function of a Guide; it raises NotesError if it fails."""

from collections.abc import Mapping
from pathlib import Path

import typer
from rich.console import Console

from notes_connector.api import Workspace
from notes_connector.config.home import Home
from notes_connector.config.secrets import Secrets
from notes_connector.config.section import tidy_key
from notes_connector.config.settings import Settings, load_settings, update_settings
from notes_connector.core.errors import NotesError

_TRUTH = dict.fromkeys(("yes", "y", "true", "on", "1"), True) | dict.fromkeys(("no", "n", "false", "off", "0"), False)


class Guide:
    """Every question has a key, such as `sync.method`, by which `--answer` gives it in advance.

    Unattended, a question with no answer takes its default, and fails the step if it has none.
    """

    def __init__(self, home: Home, answers: Mapping[str, str], *, unattended: bool, vault: Path | None = None) -> None:
        self.home = home
        self.vault = vault
        self.secrets = Secrets(home)
        self.unattended = unattended
        self.console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self.unused_answers = {tidy_key(key): value.strip() for key, value in answers.items()}
        self._workspace: Workspace | None = None

    @property
    def settings(self) -> Settings:
        return load_settings(self.home)

    @property
    def workspace(self) -> Workspace:
        """Opened afresh after each `save`, so don't keep it across one."""
        if self._workspace is None:
            self._workspace = Workspace.open(self.vault)
        return self._workspace

    def save(self, changes: Mapping[str, object]) -> None:
        """Write dotted keys to config.toml; None removes one."""
        update_settings(self.home, changes)
        self.close()

    def close(self) -> None:
        if self._workspace is not None:
            self._workspace.close()
        self._workspace = None

    def say(self, text: str) -> None:
        self.console.print(text)

    def warn(self, text: str) -> None:
        self.console.print(text, style="yellow")

    def is_answered(self, prefix: str) -> bool:
        """Whether this key, or any under it, was given in advance: a good default for "set this up?"."""
        return any(f"{key}.".startswith(f"{prefix}.") for key in self.unused_answers)

    def ask(self, key: str, question: str, default: str | None = None) -> str:
        if key in self.unused_answers:
            return self.unused_answers.pop(key)
        if not self.unattended:
            return str(typer.prompt(question, default=default, show_default=bool(default))).strip()
        if default is None:
            raise NotesError(f'Nothing answers "{question}".', f"Add --answer {key}=VALUE.")
        return default

    def confirm(self, key: str, question: str, default: bool) -> bool:
        if key not in self.unused_answers:
            return default if self.unattended else typer.confirm(question, default=default)
        answer = self.unused_answers.pop(key)
        if answer.lower() not in _TRUTH:
            raise NotesError(f'"{answer}" is no answer to {key}.', "Give yes or no.")
        return _TRUTH[answer.lower()]

    def choose(self, key: str, question: str, options: Mapping[str, str], default: str | None = None) -> str:
        """One of the keys of `options`, whose values describe them. The user gives it, or its number."""
        asking = not self.unattended and key not in self.unused_answers
        for number, (name, description) in enumerate(options.items(), 1) if asking else ():
            self.say(f"  {number}. {name}" + (f": {description}" if description else ""))
        meanings = {str(number): name for number, name in enumerate(options, 1)} | {o.lower(): o for o in options}
        while (answer := self.ask(key, question, default).lower()) not in meanings:
            refusal = NotesError(f'"{answer}" is no answer to {key}.', f"Give one of: {', '.join(options)}.")
            if not asking:
                raise refusal
            self.warn(str(refusal))
        return meanings[answer]

    def secret(self, name: str, question: str, *, required: bool = True) -> str:
        """Asks for a secret unseen, and stores it. Unattended, it is INMYNOTES_<NAME> or the one stored."""
        value = self.secrets.get(name) or ""
        if not self.unattended:
            default = "" if value or not required else None
            hint = " (Enter keeps the present one)" if value else ""
            value = typer.prompt(question + hint, default=default, show_default=False, hide_input=True).strip() or value
        if value:
            self.secrets.set(name, value)
        elif required:
            raise NotesError(f'Nothing answers "{question}".', f"Set INMYNOTES_{name.upper()} for this command.")
        return value
