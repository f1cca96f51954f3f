"""Times warm questions about everyone, across many people of 100 bullets each and across a tenth as many.

python -m scripts.benchmark.many_people [--people 1000] [--keep DIR] [--check]
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice, product
from pathlib import Path

from notes_connector.core.assets import MODELS
from notes_connector.core.messages import Command, Role
from notes_connector.memory.census import Depth, census_of
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.vault.workspace import Workspace

MOST_TIMES = 3
ROUNDS = 15
SYLLABLES = ("ba", "de", "fi", "go", "ka", "le", "mi", "no", "pa", "ri", "so", "tu", "va", "ze", "lo", "ne", "ma", "do")
TOWNS = (
    "Leeds",
    "Porto",
    "Ghent",
    "Cork",
    "Lyon",
    "Graz",
    "Turin",
    "Oslo",
    "Perth",
    "Quito",
    "Kobe",
    "Pune",
    "Derby",
    "Nice",
    "Bern",
)
ALLERGENS = ("peanuts", "sesame", "shellfish", "kiwi", "eggs", "latex", "penicillin", "wasps", "celery", "soy")
PETS = ("dog", "cat", "rabbit", "parrot", "tortoise")


def things(category: str) -> list[str]:
    listed = (MODELS / f"text/words/{category}.txt").read_text("utf-8").split("\n== ")[1].splitlines()[1:]
    return [thing for row in listed for thing in row.split(" ; ") if thing.replace(" ", "").isalpha()][:400]


def note(chance: random.Random, foods: list[str], pastimes: list[str]) -> Iterator[str]:
    """Lines recur between notes, which shortens the first reading but not a question."""
    tastes = chance.sample(foods, 70)
    yield f"---\nbirthday: {date(1950, 1, 1) + timedelta(chance.randrange(20_000))}\n---\n## Likes"
    yield from (f"- {thing}" for thing in tastes[:50])
    yield "## Dislikes"
    yield from (f"- {thing}" for thing in tastes[50:])
    yield f"## Details\n- Lives in {chance.choice(TOWNS)}\n- Has a {chance.choice(PETS)}"
    yield f"- Moved to {chance.choice(TOWNS)} (2024-05-01)" if chance.random() < 0.3 else "- Friend from school"
    yield f"- Allergic to {chance.choice(ALLERGENS)}" if chance.random() < 0.2 else "- Speaks French"
    yield f"- Owes me £{chance.randrange(5, 50)}" if chance.random() < 0.05 else "- Drives a van"
    yield from (f"- Knows a lot about {thing}" for thing in chance.sample(pastimes, 10))
    yield "## Conversations"
    days = (date.today() - timedelta(chance.randrange(1500)) for _ in range(15))
    yield from (f"- {day}: Talked about {chance.choice(pastimes)}" for day in sorted(days))


def questions(number: int, foods: list[str]) -> dict[str, str]:
    """Other words each round, so that no answer is merely repeated."""
    return {
        "who likes": f"who likes {foods[number]}",
        "how many dislike": f"how many people hate {foods[-number - 1]}",
        "who lives": f"who lives in {TOWNS[number]}",
        "who is allergic": f"who is allergic to {ALLERGENS[number % len(ALLERGENS)]}",
        "who owes": "who owes me money",
        "next birthday": "whose birthday is next",
        "the oldest": "who is the oldest person I know",
        "overdue": "who haven't I seen for a while",
    }


def measure(folder: Path, count: int) -> dict[str, float]:
    """The median milliseconds of processor time for each kind of question."""
    chance, foods, pastimes = random.Random(1), things("food"), things("other")
    (folder / "vault/People").mkdir(parents=True, exist_ok=True)
    for parts in islice(product(SYLLABLES, repeat=3), count):
        path, text = folder / f"vault/People/{''.join(parts).title()}.md", "\n".join(note(chance, foods, pastimes))
        if not path.exists():
            path.write_text(f"{text}\n", "utf-8")
    time.sleep(0.1)  # a note that is only just written is read again on the next run
    pipeline, started = Pipeline(Workspace.open(folder / "vault", folder / "home")), time.process_time()
    census = census_of(pipeline.workspace.view(Role.TRUSTED))
    while census.work(Depth.SKIMMED) or census.work(Depth.WHOLE):
        pass
    print(f"Reading {count:,} people took {time.process_time() - started:.1f} s.")
    times: dict[str, list[float]] = {}
    for number in range(ROUNDS):
        for kind, text in questions(number, foods).items():
            started = time.process_time()
            reply = pipeline.handle(Command(text=text, conversation=f"{kind} {number}"))
            times.setdefault(kind, []).append(1000 * (time.process_time() - started))
            if reply.status == "error" or "still reading" in reply.text:
                sys.exit(f"{text}: {reply.text}")
    pipeline.close()
    return {kind: statistics.median(spent) for kind, spent in times.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--people", type=int, default=1000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the vaults and caches here, and reuse them")
    parser.add_argument("--check", action="store_true", help=f"fail if any kind takes over {MOST_TIMES} times as long")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        counts = (arguments.people // 10, arguments.people)
        few, many = (measure((arguments.keep or Path(scratch)) / str(count), count) for count in counts)
    print(f"{'Processor ms':20}{counts[0]:10,}{counts[1]:10,}{'times':>10}")
    for kind in few:
        print(f"{kind:20}{few[kind]:10.1f}{many[kind]:10.1f}{many[kind] / few[kind]:10.1f}")
    return int(arguments.check and any(many[kind] > MOST_TIMES * few[kind] for kind in few))


if __name__ == "__main__":
    sys.exit(main())
