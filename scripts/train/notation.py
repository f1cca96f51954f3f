"""Reads the notation of models/text/, and draws labelled messages from it.

python -m scripts.train.notation FILE...    # checks files of messages
"""

import re
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random

from notes_connector.core.assets import MODELS
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import WHO, Attribute, Change, Intent, Role
from scripts.train.agreement import SPEAKERS, agree
from scripts.train.examples import Example, Labels, Mark, Piece

_SHORT = (Role.PERSON, Role.RELATIVE, Role.OTHER, Role.ITEM, Role.QUALIFIER, Role.HEDGE, Role.WHEN, Role.CATEGORY)
ROLES = (
    {role.value[0]: role for role in (*_SHORT, Role.NOTE)} | {"x": Role.RETRACTED} | {one.value: one for one in Role}
)
HELD_OUT_SHARE = 16  # one line in this many
SMALLEST_SPLIT_RULE = 12

_SYNTAX = re.compile(r"(\\.|[()|\]]|\[\w+ |\{[\w-]+\}|@[\w/]+ ?|~[\w']+|(?<= )// )")
_WEIGHT = re.compile(r"(\d+)\* ")
_ATTRIBUTES, _CHANGES = frozenset(Attribute), frozenset(Change)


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
        if path.parent.name == "messages":
            rules[f"messages-{path.stem}"] = Rule(lines=[read_line(row) for row in _rows(path)])
            continue
        for row in _rows(path):
            if row.startswith("== "):
                name, *labels = row[3:].split()
                rule = rules.setdefault(name, Rule())
                rule.labels += labels
            else:
                rule.lines += [read_line(source, plain=path.parent.name == "words") for source in row.split(" ; ")]
    return rules


def _rows(path: Path) -> list[str]:
    return [row for row in path.read_text("utf-8").splitlines() if row.strip() and not row.startswith("# ")]


def read_line(source: str, *, plain: bool = False) -> Line:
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
        return self.expand([f"{{{rule}}}"])

    def expand(self, nodes: list[Node]) -> Example:
        drawing = _Drawing(self)
        drawing.expand(nodes, None, None)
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
        self._clause = Labels()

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
            elif node == "// ":
                self._clause = Labels()
            else:
                text = agree(node[1:], self._speaker) if node.startswith("~") else node.removeprefix("\\")
                self.example.pieces.append(Piece(text, self._clause, who, what))

    def _follow(self, name: str, who: Mark | None, what: Mark | None) -> None:
        grammar = self._grammar
        name = name if name in grammar.rules else f"{name}-{self._speaker}"
        line = grammar.deal(name)
        self.example.held_out |= not line.plain and grammar.rules[name].is_held_out(line)
        self.expand([*grammar.rules[name].labels, *line.nodes], who, what)

    def _mark(self, node: Marked, who: Mark | None, what: Mark | None) -> None:
        pieces = self.example.pieces
        start = len(pieces)
        if node.role == "name":
            self.expand(node.inside, who, what)
            self.example.names.append("".join(piece.text for piece in pieces[start:]))
        elif node.role in ("quoted", "x"):  # nothing within them counts
            clause, self._clause = self._clause, Labels()
            self.expand(node.inside, who, what)
            what = Mark(Role.RETRACTED) if node.role == "x" else what
            pieces[start:] = [Piece(piece.text, clause, who, what) for piece in pieces[start:]]
            self._clause = clause
        elif (mark := Mark(ROLES[node.role])).role in WHO:
            self.expand(node.inside, mark, what)
        else:
            self.expand(node.inside, who, what or mark)

    def _label(self, label: str) -> None:
        if label in _ATTRIBUTES:
            self._clause.attribute = Attribute(label)
        elif label in _CHANGES:
            self._clause.change = Change(label)
        elif label in ("mine", "rough", "bare"):
            setattr(self._clause, label, True)
        elif label in SPEAKERS or label == "one":
            self._speaker = self._random.choice(["he", "she"]) if label == "one" else label
        elif label in ("asked", "exact"):
            setattr(self.example, label, True)
        else:
            intents = tuple(map(Intent, label.split("/")))
            self._clause.intents = self._clause.intents or intents


def example_of(line: str) -> Example:
    return Grammar(_word_lists(), Random(0), with_held_out=True).expand(read_line(line).nodes)


def clauses_of(line: str) -> tuple[Clause, ...]:
    """What a parser that made no mistake would give for one labelled message."""
    return example_of(line).clauses()


@cache
def _word_lists() -> dict[str, Rule]:
    return read_rules(MODELS / "text" / "words")


def problem_in(line: str) -> str | None:
    try:
        pieces = example_of(line).pieces
    except (ValueError, KeyError) as error:
        return f"{type(error).__name__}: {error}"
    if re.search(r"(?<!\\)\((?:\\.|[^|()])*\)", line):
        return "a literal bracket needs a backslash"
    return None if pieces and all(piece.clause.intents for piece in pieces) else "a clause has no intent"


def main() -> None:
    rows = [(name, row) for name in sys.argv[1:] for row in _rows(Path(name))]
    problems = [f"{name}: {problem}: {row}" for name, row in rows if (problem := problem_in(row))]
    print(*problems, f"{len(rows)} messages, {len(problems)} with a problem", sep="\n")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
