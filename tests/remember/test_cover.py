"""The cover rule holds whatever the parser says: here it says things at random."""

from itertools import pairwise
from random import Random

from notes_connector.core.messages import Command
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import WHAT, Attribute, Change, Intent, Role
from notes_connector.text.words import Spans

NOUNS = [
    "turnips",
    "harpsichord",
    "lighthouse",
    "ferret",
    "marmalade",
    "canoe",
    "tweed",
    "volcano",
    "origami",
    "walrus",
]
SHAPES = [
    "Bartek likes {} and {} but Greta sold her {}",
    "remember that Greta is upset about the {} near the {} behind the {}",
    "um Bartek doesn't want {} in his {} during {}",
    "I gave Osric a {} for {} without {}",
    "Greta never repaired the {}, her brother hates {} and {}",
]
STATING = [Intent.FACT, Intent.FACT, Intent.NEWS, Intent.LOOSE, Intent.TASK, Intent.ADD]


def at_random(text, random):
    words = Spans(text)
    cuts = sorted({0, len(words.words), *random.sample(range(1, len(words.words)), random.randrange(3))})
    clauses = []
    for first, last in pairwise(cuts):
        spans, at = [], first
        while at < last:
            after = min(last, at + random.randint(1, 3))
            start, end = words.place_of(at, after)
            is_a_name = words.words[at] in ("bartek", "greta", "osric")
            if is_a_name:
                (start, end), after = words.place_of(at, at + 1), at + 1
            if role := Role.PERSON if is_a_name else random.choice([*WHAT, Role.RELATIVE, *[Role.ITEM, None] * 8]):
                spans.append(Span(role, start, end, text[start:end]))
            at = after
        start = words.place_of(first, last)[0]
        end = words.place_of(last, last + 1)[0] if last < len(words.words) else len(text)
        attribute = random.choice([*Attribute, *[Attribute.LIKE, Attribute.DISLIKE, Attribute.WISH] * 8])
        change = random.choice([*Change, *[Change.HOLDS] * 6])
        clauses.append(Clause(text, start, end, random.choice(STATING), attribute, change, tuple(spans)))
    return clauses


def test_no_parse_loses_a_word(household, pipeline, monkeypatch):
    random = Random(0)
    for number in range(250):
        nouns = random.sample(NOUNS, 3)
        text = random.choice(SHAPES).format(*nouns)
        clauses = at_random(text, random)
        monkeypatch.setattr("notes_connector.pipeline.offline_planner.parse", lambda *_, clauses=clauses: clauses)
        reply = pipeline.handle(Command(text=text, conversation=str(number), dry_run=True))
        added = " ".join(line for line in (reply.diff or "").lower().splitlines() if line.startswith("+"))
        assert [noun for noun in nouns if noun not in added] == [], (clauses, reply.text)
