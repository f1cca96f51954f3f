"""Seeded streams of labelled messages: the written ones varied and joined, phrasings, and people's own text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from random import Random

from notes_connector.core.assets import MODELS
from notes_connector.parse.labels import Act, Attribute, Intent, Role
from scripts.train.examples import Example, Piece
from scripts.train.noise import Noise
from scripts.train.notation import Grammar, Rule, read_rules
from scripts.train.public import public_rules

SHARES = {"message": 48, "joined": 7, "sentence": 30, "public-other": 7, "public-request": 3}
SHARES |= {"public-correction": 2, "public-talk": 2, "public-prose": 2, "bullet": 4}
NAMES_SWAPPED, THINGS_SWAPPED, LONGEST_SWAPPED = 0.75, 0.3, 3

_NO_NAME = re.compile(
    r"(?i)(i|me|my|mine|myself|we|us|our|he|him|his|she|her|they|them|their|you|the|an?|this|that|some\w*|dr|im|ive|hes|shes"
    r"|mum\w*|mom\w*|mama|ma|dad\w*|papa|mother|father|nana?|gran\w*|aunt\w*|uncle|boss|wife|husband|hubby|son|daughter"
    r"|sis|sister|bro|brother|parents|kids|cousin|neighbou?r)\b"
)
_BEFORE_A_PREDICATE = re.compile(r" (?!and\b|or\b)[a-z]")
_MAY_FOLLOW = (
    Intent.FACT,
    Intent.NEWS,
    Intent.TASK,
    Intent.ADD,
    Intent.REMINDER_ADD,
    Intent.ASK_WHAT,
    Intent.ASK_WHO,
    Intent.ASK_WHETHER,
)
_Pool = tuple[Intent, Attribute, Role]


def all_rules(data: Path) -> dict[str, Rule]:
    return read_rules(MODELS / "text") | public_rules(data)


class Corpus:
    def __init__(self, rules: dict[str, Rule], seed: int, *, with_held_out: bool = False) -> None:
        self._random = Random(seed)
        written = [line for name, rule in rules.items() if name.startswith("messages-") for line in rule.lines]
        self._messages = Rule(lines=written)
        self._grammar = Grammar(rules | {"message": self._messages}, self._random, with_held_out=with_held_out)
        self._noise = Noise(self._grammar)
        self._pools: dict[_Pool, list[str]] = defaultdict(list)
        for line in written:
            if not self._messages.is_held_out(line):
                for pool, text, _ in _swappable(self._grammar.expand(line.nodes).pieces):
                    if pool:
                        self._pools[pool].append(text)

    def clean(self) -> Iterator[Example]:
        while True:
            (source,) = self._random.choices(list(SHARES), list(SHARES.values()))
            derived = {"joined": self._joined, "bullet": self._bullet}.get(source)
            example = derived() if derived else self._drawn(source)
            if any(mark.isalnum() for mark in example.text):
                yield example

    def roughened(self) -> Iterator[Example]:
        return map(self._noise.apply, self.clean())

    def held_out(self, *, roughened: bool) -> list[Example]:
        """The written messages that no training stream draws."""
        lines = filter(self._messages.is_held_out, self._messages.lines)
        examples = [self._varied(self._grammar.expand(line.nodes), swaps=False) for line in lines]
        return [self._noise.apply(example) for example in examples] if roughened else examples

    def _drawn(self, source: str) -> Example:
        example = self._grammar.draw(source)
        if source == "message":
            example = self._varied(example)
        if source == "sentence" or self._random.random() < 0.6:
            return example
        first = example.pieces[0]
        is_kept = first.clause.allowed[0].act is Act.STATE and not first.what and self._random.random() < 0.4
        lead = self._grammar.draw("kept-lead-in" if is_kept else "lead-in").pieces
        lead = [replace(piece, clause=first.clause) for piece in lead]
        return replace(example, pieces=[*lead, Piece(" ", first.clause), *example.pieces])

    def _joined(self) -> Example:
        """Statements about different people, or one and then a task or question, run together."""
        whole = self._statement()
        for _ in range(self._random.choice([1, 1, 1, 2])):
            more = self._statement() if self._random.random() < 0.65 else self._varied(self._grammar.draw("message"))
            clause = more.pieces[0].clause
            if clause.allowed[0] not in _MAY_FOLLOW:
                continue
            mark, word = (
                self._random.choice([",", ",", ".", "", ""]),
                self._random.choice(["and ", "but ", "also ", "", ""]),
            )
            while whole.pieces[-1].text.strip() in ("", "."):
                whole.pieces.pop()
            last = whole.pieces.pop()
            ending = [replace(last, text=last.text.rstrip(".! ")), Piece(f"{mark} ", last.clause), Piece(word, clause)]
            whole = replace(whole, pieces=[*whole.pieces, *ending, *more.pieces], names=whole.names + more.names)
        return whole

    def _bullet(self) -> Example:
        """A fact as it is filed, without its subject. A note is read from such lines, and must mean what was said."""
        while True:
            example = self._statement()
            first, *rest = example.pieces
            labels = first.clause
            is_plain = labels.allowed == (Intent.FACT,) and labels.attribute is not Attribute.NONE
            is_alone = all(one.clause is labels and not (one.who and one.who.role is Role.PERSON) for one in rest)
            opening = rest and _BEFORE_A_PREDICATE.match("".join(one.text for one in rest))
            if is_plain and is_alone and opening and not rest[0].who:
                labels = replace(labels, mine=None)
                is_dropped = rest[0].text.startswith(" is ") and self._random.random() < 0.6
                rest[0] = replace(rest[0], text=rest[0].text.removeprefix(" is" * is_dropped).lstrip())
                return replace(example, pieces=[replace(one, clause=labels) for one in rest if one.text])

    def _statement(self) -> Example:
        """One that opens with the name of its subject."""
        while True:
            example = self._varied(self._grammar.draw("message"))
            first = example.pieces[0]
            if first.who and first.text in example.names and first.clause.allowed[0].act is Act.STATE:
                return example

    def _varied(self, example: Example, *, swaps: bool = True) -> Example:
        """With other names, and now and then other things of the same kind, so that only its shape can be learned."""
        random = self._random
        pieces: list[Piece] = []
        names: dict[str, str] = {}
        for pool, text, run in _swappable(example.pieces):
            first = run[0]
            if pool and swaps and self._pools[pool] and random.random() < THINGS_SWAPPED:
                is_taste = pool[1] in (Attribute.LIKE, Attribute.DISLIKE) and pool[2] is Role.ITEM
                other = self._grammar.draw("thing").text if is_taste else random.choice(self._pools[pool])
                run = [replace(first, text=other)]
            elif (
                first.who and first.who.role is not Role.RELATIVE and len(text.split()) < 3 and not _NO_NAME.match(text)
            ):
                is_swapped = swaps and random.random() < NAMES_SWAPPED
                other = self._grammar.draw("whole-name").text if is_swapped else text
                run = [replace(first, text=names.setdefault(text, other))]
            pieces += run
        is_asked = example.pieces[-1].clause.allowed[0].act is Act.ASK
        return replace(example, pieces=pieces, names=[*names.values()], asked=example.asked or is_asked)


def _swappable(pieces: list[Piece]) -> Iterator[tuple[_Pool | None, str, list[Piece]]]:
    """Each run of pieces that share their marks, with the pool of words that could stand in for it."""
    runs = [list(run) for _, run in groupby(pieces, key=lambda piece: (piece.who, piece.what, piece.clause))]
    for run in runs:
        first, text = run[0], "".join(piece.text for piece in run)
        role, labels = first.what and first.what.role, first.clause
        is_whole = not first.who and sum(other[0].what is first.what for other in runs) == 1
        is_short = len(text.split()) <= LONGEST_SWAPPED and text not in ("it", "them", "that")
        has_kind = role is Role.NOTE or (role is Role.ITEM and labels.attribute is not Attribute.NONE)
        if role and is_whole and is_short and has_kind:
            yield (labels.allowed[0], labels.attribute, role), text, run
        else:
            yield None, text, run
