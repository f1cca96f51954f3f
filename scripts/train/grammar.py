"""Draws labelled sentences from the phrasings in models/text/. Their notation is in models/README.md."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from notes_connector.parse.meaning import Intent
from notes_connector.parse.tagger_labels import NO_SUBJECT, SUBJECTS, WHO, Role
from scripts.train.agreement import SPEAKERS, agree
from scripts.train.examples import Example, Mark, Piece

NAME = "name"  # marks words that may be the name of a known person
SHORT_ROLES = {"p": Role.PERSON, "j": Role.JOINED, "i": Role.ITEM, "q": Role.QUALIFIER, "c": Role.CATEGORY}
HELD_OUT_SHARE = 16  # one line in this many
SMALLEST_SPLIT_RULE = 12

_SYNTAX = re.compile(r"(\\.|[()|\]]|\[\w+ |\{[\w-]+\}|@\w+ ?|~[\w']+)")
_WEIGHT = re.compile(r"(\d+)\* ")


@dataclass(frozen=True)
class Choice:
    options: list[list["Node"]]


@dataclass(frozen=True)
class Marked:
    role: str
    inside: list["Node"]


Node = str | Choice | Marked


@dataclass(frozen=True)
class Line:
    source: str
    nodes: list[Node]
    weight: int
    plain: bool  # an entry of a word list, not a phrasing


@dataclass
class Rule:
    labels: list[Node] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    def is_held_out(self, line: Line) -> bool:
        """Weighted lines are the commonest ways of speaking, and are always trained on."""
        is_split = line.weight == 1 and len(self.lines) >= SMALLEST_SPLIT_RULE
        return is_split and zlib.crc32(line.source.encode()) % HELD_OUT_SHARE == 0


def read_rules(folder: Path) -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    for path in sorted(folder.rglob("*.txt")):
        for row in path.read_text("utf-8").splitlines():
            if row.startswith("== "):
                name, *labels = row[3:].split()
                rule = rules.setdefault(name, Rule())
                rule.labels += labels
            elif row and not row.startswith("# "):
                rule.lines += [_line(source, plain=path.parent.name == "words") for source in row.split(" ; ")]
    return rules


def _line(source: str, *, plain: bool) -> Line:
    weight = _WEIGHT.match(source)
    body = source[weight.end() :] if weight else source
    try:
        (nodes,) = _parse(filter(None, _SYNTAX.split(body)), closing=None)
    except ValueError as error:
        raise ValueError(f"The brackets don't pair in: {source}") from error
    return Line(body, nodes, int(weight[1]) if weight else 1, plain)


def _parse(parts: Iterator[str], closing: str | None) -> list[list[Node]]:
    options: list[list[Node]] = [[]]
    for part in parts:
        if part in {")", "]"}:
            if part != closing:
                raise ValueError(part)
            return options
        if part == "|":
            options.append([])
        elif part == "(":
            options[-1].append(Choice(_parse(parts, ")")))
        elif part.startswith("["):
            options[-1].append(Marked(part[1:-1], [Choice(_parse(parts, "]"))]))
        else:
            options[-1].append(part)
    if closing:
        raise ValueError(closing)
    return options


class Grammar:
    def __init__(self, rules: dict[str, Rule], random: Random, *, with_held_out: bool) -> None:
        self.rules, self.random = rules, random
        self._with_held_out = with_held_out
        self._decks: dict[str, list[Line]] = {name: [] for name in rules}

    def draw(self, rule: str = "sentence") -> Example:
        drawing = _Drawing(self)
        drawing.expand([f"{{{rule}}}"], None, None)
        return drawing.example

    def deal(self, name: str) -> Line:
        """Lines come from a shuffled deck, so that every one is used before any is used again."""
        deck, rule = self._decks[name], self.rules[name]
        if not deck:
            usable = (line for line in rule.lines if self._with_held_out or not rule.is_held_out(line))
            deck += [line for line in usable for _ in range(line.weight)] * (1 if len(rule.lines) > 50 else 8)
            self.random.shuffle(deck)
        return deck.pop()


class _Drawing:
    def __init__(self, grammar: Grammar) -> None:
        self.example = Example()
        self._grammar, self._random = grammar, grammar.random
        self._speaker = self._random.choices(list(SPEAKERS), list(SPEAKERS.values()))[0]
        self._subject = NO_SUBJECT

    def expand(self, nodes: list[Node], who: Mark | None, what: Mark | None) -> None:
        for node in nodes:
            if isinstance(node, Choice):
                self.expand(self._random.choice(node.options), who, what)
            elif isinstance(node, Marked):
                self._mark(node, who, what)
            elif node.startswith("{"):
                self._follow(node[1:-1], who, what)
            elif node.startswith("@"):
                self._label(node[1:].strip())
            else:
                text = agree(node[1:], self._speaker) if node.startswith("~") else node.removeprefix("\\")
                self.example.pieces.append(Piece(text, who, what))

    def _follow(self, name: str, who: Mark | None, what: Mark | None) -> None:
        grammar = self._grammar
        name = name if name in grammar.rules else f"{name}-{self._speaker}"
        line = grammar.deal(name)
        self.example.held_out |= not line.plain and grammar.rules[name].is_held_out(line)
        self.expand([*grammar.rules[name].labels, *line.nodes], who, what)

    def _mark(self, node: Marked, who: Mark | None, what: Mark | None) -> None:
        start = len(self.example.pieces)
        if node.role == NAME:
            self.expand(node.inside, who, what)
            self.example.names.append("".join(piece.text for piece in self.example.pieces[start:]))
        elif node.role == "x":  # words that were taken back or only quoted: nothing in them counts
            labels = self._subject, self.example.subject, self.example.intent
            self.expand(node.inside, who, what)
            self.example.pieces[start:] = [Piece(piece.text, who, what) for piece in self.example.pieces[start:]]
            self._subject, self.example.subject, self.example.intent = labels
        else:
            mark = Mark(SHORT_ROLES.get(node.role) or Role(node.role), self._subject)
            self.expand(
                node.inside,
                *((mark, what) if mark.role in WHO else (who, mark if mark.role is Role.RETRACTED else what or mark)),
            )

    def _label(self, label: str) -> None:
        if label in SUBJECTS:
            self._subject = self.example.subject = label
        elif label in SPEAKERS:
            self._speaker = label
        elif label == "one":
            self._speaker = self._random.choice(["he", "she"])
        elif label in {"asked", "exact"}:
            setattr(self.example, label, True)
        else:
            self.example.intent = self.example.intent or Intent(label)
