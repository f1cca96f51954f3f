"""Measures the parser on the written messages and the people's requests that it was never trained on.

python -m scripts.evaluate.parser_accuracy --data DIR [--misses]
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from notes_connector.core.assets import MODELS
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Act, Attribute, Intent, Role
from notes_connector.parse.parser import Parser
from notes_connector.text.words import words_of
from scripts.train.corpus import Corpus, all_rules
from scripts.train.public import requests

SIDES = {Attribute.LIKE, Attribute.DISLIKE}


def _said(clause: Clause, role: Role) -> list[tuple[str, ...]]:
    return [words_of(span.text) for span in clause.all(role)]


def _shown(clauses: Sequence[Clause]) -> str:
    return " // ".join(
        f"{one.intent} {one.attribute} {one.change} {[f'{span.role}={span.text}' for span in one.spans]}"
        for one in clauses
    )


def measure_messages(parser: Parser, corpus: Corpus, *, misses: bool) -> None:
    right: Counter[str] = Counter()
    counted: Counter[str] = Counter()
    for example in corpus.held_out(roughened=True):
        wanted, got = example.clauses(), parser.parse(example.text, example.names)
        checks = [("number of clauses", len(wanted) == len(got))]
        for one, other in zip(wanted, got, strict=False) if len(wanted) == len(got) else ():
            checks += [
                (name, getattr(one, name) is getattr(other, name)) for name in ("act", "intent", "attribute", "change")
            ]
            checks += [(role.value, _said(one, role) == _said(other, role)) for role in (Role.PERSON, Role.ITEM)]
            checks.append(("not the wrong side", {one.attribute, other.attribute} != SIDES))
        counted.update(name for name, _ in checks)
        right.update(name for name, holds in checks if holds)
        if misses and not all(holds for _, holds in checks):
            print(f"{example.text}\n  wanted {_shown(wanted)}\n  got    {_shown(got)}")
    for name, count in counted.items():
        print(f"{name:20} {right[name] / count:6.1%} of {count}")


def measure_requests(parser: Parser, data: Path) -> None:
    held_out = [(intent, parser.parse(text)[0]) for text, intent, unseen in requests(data) if unseen]
    others = Counter(clause.act for intent, clause in held_out if intent is Intent.OTHER)
    for act in Act:
        print(f"for another assistant, read as {act:11} {others[act] / others.total():6.1%} of {others.total()}")
    ours = [clause.intent is intent for intent, clause in held_out if intent is not Intent.OTHER]
    print(f"for one of our actions, intent right {sum(ours) / len(ours):6.1%} of {len(ours)}")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("--data", type=Path, required=True, help="the folder of public data")
    arguments.add_argument("--models", type=Path, default=MODELS)
    arguments.add_argument("--misses", action="store_true", help="list the messages that were misread")
    options = arguments.parse_args()
    parser = Parser(options.models)
    measure_messages(parser, Corpus(all_rules(options.data), seed=0), misses=options.misses)
    measure_requests(parser, options.data)


if __name__ == "__main__":
    main()
