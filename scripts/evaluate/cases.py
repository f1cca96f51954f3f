"""A labelled conversation, as evaluation/sentences/README.md describes it."""

import json
import re
from pathlib import Path

from pydantic import BaseModel

from notes_connector.text.names import fold

Phrases = tuple[str | tuple[str, ...], ...]


class Expected(BaseModel, frozen=True):
    """A line that must come or go, or with a `key`, a property that must be set."""

    file: str
    has: Phrases
    lacks: Phrases = ()
    under: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
    max_words: int | None = None
    key: str | None = None


class Case(BaseModel, frozen=True):
    id: str
    kind: str
    say: tuple[str, ...]
    adds: tuple[Expected, ...] = ()
    removes: tuple[Expected, ...] = ()
    sets: tuple[Expected, ...] = ()
    status: tuple[str, ...] = ()
    verdict: str | None = None
    says: Phrases = ()
    omits: Phrases = ()
    cites: str | None = None


def read_cases(folder: Path) -> list[Case]:
    rows = (folder / "commands.jsonl").read_text("utf-8").splitlines()
    return [Case.model_validate(json.loads(row)) for row in rows if row.strip()]


def has_all(text: str, phrases: Phrases) -> bool:
    return all(any(_occurs(one, text, "") for one in _ways(phrase)) for phrase in phrases)


def has_any(text: str, phrases: Phrases) -> bool:
    """Here a phrase must begin a word, so that "tomato" may be said where "mato" may not."""
    return any(_occurs(one, text, r"(?<!\w)") for phrase in phrases for one in _ways(phrase))


def _ways(phrase: str | tuple[str, ...]) -> tuple[str, ...]:
    return (phrase,) if isinstance(phrase, str) else phrase


def _occurs(phrase: str, text: str, boundary: str) -> bool:
    return re.search(boundary + re.escape(_levelled(phrase)), _levelled(text)) is not None


def _levelled(text: str) -> str:
    """Without case, accents or Markdown's escapes, but with its punctuation."""
    return re.sub(r"[^\W_]+", lambda word: fold(word[0]), text).replace("’", "'").replace("\\", "")
