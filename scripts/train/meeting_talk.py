"""The sentences of meetings that the spotter learns from, as a recogniser might give them."""

import re
import tomllib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from rapidfuzz import fuzz, process
from tokenizers import Tokenizer

from notes_connector.core.assets import MODELS
from notes_connector.meetings.spotter import Spot
from notes_connector.parse.tokens import tokenise
from notes_connector.text.numbers import number_at
from scripts.train.notation import Grammar, read_rules
from scripts.train.token_labels import UNLABELLED, Targets, any_of

FOLDER = MODELS / "meetings" / "talk"
HELD_OUT_ONE_IN = 16
ASIDE_WORDS = 9
PLAIN_A_PASS = {Spot.TASK: 1100, Spot.IMAGE: 120, Spot.FACT: 150}
OPENERS = ("Okay,", "So", "Right,", "Oh, and", "Um,", "And", "Well,", "Also,", "Anyway,", "Yeah, so", "Now,", "But")
CLOSERS = ("by the way", "I think", "then", "you know", "actually", "though")
_BEFORE_A_VERB = re.compile(r"(?i)\b(?:need to|have to|got to|I'll|we'll|could you|can you|should|please|must) $")
_WORD = re.compile(r"[A-Za-z']+")


@dataclass(frozen=True)
class Said:
    kind: Spot
    text: str  # with its gist in square brackets

    @property
    def parts(self) -> tuple[str, str, str]:
        """Before the gist, the gist, and after it."""
        before, _, rest = self.text.partition("[")
        gist, _, after = rest.partition("]")
        return before, gist, after


def written(*, held_out: bool) -> list[Said]:
    """A file's kind is its name, up to any hyphen."""
    return [
        Said(Spot(file.stem.partition("-")[0]), line)
        for file in sorted(FOLDER.glob("*.txt"))
        for line in file.read_text("utf-8").splitlines()
        if (zlib.crc32(line.encode()) % HELD_OUT_ONE_IN == 0) == held_out
    ]


class Speaker:
    """Names the people in a sentence, and adds the slips of speech and of hearing."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._grammar = Grammar(read_rules(MODELS / "text"), self._random, with_held_out=False)
        self._words = sorted({word.lower() for said in written(held_out=False) for word in _WORD.findall(said.text)})

    def endlessly(self, sentences: list[Said]) -> Iterator[Said]:
        idle = (said.text for said in sentences if said.kind is Spot.NOTHING)
        asides = [text for text in idle if len(text.split()) <= ASIDE_WORDS]
        while True:
            mixed = [*sentences, *self._said_plainly(sentences)]
            for said in self._random.sample(mixed, len(mixed)):
                yield self.roughened(self._run_on(said, asides) if self._random.random() < 0.25 else said)

    def _said_plainly(self, sentences: list[Said]) -> Iterator[Said]:
        """Without these, the model learns that whatever is short is nothing."""
        plain, random = tomllib.loads((FOLDER.parent / "plain.toml").read_text("utf-8")), self._random
        gists: dict[Spot, list[str]] = {kind: [] for kind in Spot}
        for said in sentences:
            before, gist, _ = said.parts
            if gist and (said.kind is not Spot.TASK or _BEFORE_A_VERB.search(before)):
                gists[said.kind].append(gist)
        jobs = [job.strip() for job in plain["jobs"].split(",")]
        gists[Spot.TASK] += 4 * jobs + [f"{job} {random.choice(plain['deadlines'])}" for job in jobs]
        for kind, count in PLAIN_A_PASS.items():
            for gist in random.choices(gists[kind], k=count):
                yield Said(kind, random.choice(plain["frames"][kind]).replace("{}", f"[{gist}]"))

    def _run_on(self, said: Said, asides: list[str]) -> Said:
        first, second = self._random.sample([said.text, self._random.choice(asides)], 2)
        link = self._random.choice([",", ",", ", so", ", and", ", but"])
        return Said(said.kind, f"{first.rstrip('.?!')}{link} {_uncapitalised(second)}")

    def named(self, said: Said) -> Said:
        def name(_: re.Match[str]) -> str:
            return self._grammar.draw(self._random.choice(["own-name-he", "own-name-she"])).text

        return Said(said.kind, re.sub(r"\{who\}", name, said.text))

    def roughened(self, said: Said) -> Said:
        random, text = self._random, said.text
        if random.random() < 0.15:
            text = f"{random.choice(OPENERS)} {_uncapitalised(text)}"
        if random.random() < 0.06:
            text = re.sub(r"(?=[.?]$)", f", {random.choice(CLOSERS)}", text)
        text = self.named(Said(said.kind, text)).text
        if random.random() < 0.5:
            text = re.sub(r"[a-z]+(?:-[a-z]+)?", _in_digits, text)
        if random.random() < 0.45:
            text = _WORD.sub(self._mishear, text)
        if random.random() < 0.25:
            text = text.replace(",", "")
        if random.random() < 0.2:
            text = text.rstrip(".?!") + random.choice(["", ".", "."])
        return Said(said.kind, text)

    def _mishear(self, word: re.Match[str]) -> str:
        chance = self._random.random()
        if chance < 0.015:
            return ""
        if chance < 0.09:
            alike = process.extract(word[0].lower(), self._words, scorer=fuzz.ratio, limit=8)
            return str(self._random.choice(alike)[0])
        return word[0]


def targets_of(said: Said, tokenizer: Tokenizer) -> Targets:
    before, gist, after = said.parts
    tokens = tokenise(tokenizer, before + gist + after, frozenset())
    tags = [UNLABELLED] * len(tokens.ids)
    for first, (start, _) in zip(tokens.firsts, tokens.bounds, strict=True):
        if said.kind is not Spot.NOTHING:
            tags[first] = any_of([int(len(before) <= start < len(before + gist))])
    kind = {"intents": any_of([list(Spot).index(said.kind)])}
    return Targets(tokens.ids, tokens.traits, {"gist": tags}, [0] * len(tags), [kind])


def _in_digits(word: re.Match[str]) -> str:
    """Whisper writes "the 9th" and "at 4" as often as it spells them."""
    parts = word[0].split("-")
    digits, end = number_at(parts, 0) or ("0", 0)
    if end < len(parts) or word[0] in ("one", "oh", "o"):
        return word[0]
    return digits + (word[0][-2:] if word[0].endswith(("first", "second", "third", "th")) else "")


def _uncapitalised(text: str) -> str:
    return re.sub(r"^\[?(?!I\b)[A-Z]", lambda found: found[0].lower(), text)
