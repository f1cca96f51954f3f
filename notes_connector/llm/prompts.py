"""The prompts that ship in templates/prompts.yaml, and the user's overrides of them."""

from difflib import get_close_matches
from functools import cache
from pathlib import Path

import yaml

from notes_connector.core.assets import TEMPLATES
from notes_connector.core.files import decode_text
from notes_connector.llm.failures import LlmFailure

FILE_NAME = "prompts.yaml"


def load_prompts(config_folder: Path) -> dict[str, str]:
    """Read for each command, so that an override takes effect at once."""
    path, prompts = config_folder / FILE_NAME, _shipped()
    overrides = _read(path) if path.exists() else {}
    if unknown := next((name for name in overrides if name not in prompts), None):
        nearest = get_close_matches(unknown, prompts, n=1, cutoff=0)[0]
        raise LlmFailure(f'"{unknown}" in {FILE_NAME} is not a prompt.', f'The nearest is "{nearest}".')
    return prompts | overrides


@cache
def _shipped() -> dict[str, str]:
    return _read(TEMPLATES / FILE_NAME)


def _read(path: Path) -> dict[str, str]:
    try:
        table = yaml.load(decode_text(path.read_bytes()), Loader=yaml.BaseLoader) or {}
    except (OSError, UnicodeDecodeError, RecursionError, yaml.YAMLError):
        table = None
    if not isinstance(table, dict) or not all(isinstance(text, str) for text in table.values()):
        raise LlmFailure(f"{FILE_NAME} can't be read as YAML with a text for each prompt.", "Mend it, or delete it.")
    return {name.strip().lower(): text for name, text in table.items()}
