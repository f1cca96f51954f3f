"""Spots the requests that only an LLM can meet. It runs on every command, so it imports nothing heavy."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from notes_connector.core.messages import Reply, Status
from notes_connector.core.proposals import Proposal, Route
from notes_connector.journal.entries import Entry
from notes_connector.text.lexicon import Lexicon
from notes_connector.text.words import words_of

_NEEDS = {
    "web": "Searching the web",
    "image": "Making a picture",
    "steps": "A request of several steps",
    None: "Conversation",
}


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "words.toml").read_text("utf-8"))


@cache
def phrases(name: str, kind: str | None = None) -> Lexicon:
    """A list in words.toml, or one kind in a table of lists."""
    listed = _lists()[name][kind] if kind else _lists()[name]
    return Lexicon(listed if isinstance(listed, dict) else {name: listed})


def is_asked_for(plan_type: str, words: Sequence[str]) -> bool:
    """Whether a plan that takes something away, if this is one, has a word for that in the sentence."""
    return plan_type not in _lists()["asks_for"] or any(phrases("asks_for", plan_type).find(words))


def wish_in(text: str) -> str | None:
    """Which of "web", "image" and "steps" the sentence plainly asks for, if any."""
    words, start = words_of(text), 0
    while opener := phrases("openers").at(words, start):
        start = opener.end
    if phrases("looks").at(words, start) and (source := next(phrases("sources").find(words), None)):
        joints = (joint for joint in phrases("then").find(words) if joint.start >= source.end)
        if any(phrases("acts").at(words, joint.end) for joint in joints):
            return "steps"
    wish = phrases("wishes").at(words, start)
    return wish.label if wish else None


def is_unmet(offline: Proposal) -> bool:
    """Whether the offline planner found nothing in the sentence for itself or the actions."""
    is_ignored = offline.reply is not None and offline.reply.status is Status.IGNORED
    return is_ignored and not (offline.plans or offline.question or offline.settles or offline.context.get("echo"))


def ignored(text: str) -> Proposal:
    return Proposal(Route.OTHER, reply=Reply(status=Status.IGNORED, text=text))


def without_llm(wish: str | None, offline: Proposal, recent: Sequence[Entry]) -> Proposal:
    """The offline proposal, or a reply that says what to turn on. Small talk hears that once in a conversation."""
    advice = f"{_NEEDS[wish]} needs the LLM, which is off. Turn it on with `inmynotes setup --only llm`."
    if wish:
        return ignored(advice)
    was_told = any(entry.reply and advice in entry.reply.text for entry in recent)
    is_small_talk = is_unmet(offline) and offline.route is Route.OTHER
    return replace(offline, remark=advice) if is_small_talk and not was_told else offline
