"""Says people's own statements, and their requests for other assistants, to an empty vault, and sees what is kept.

python -m scripts.evaluate.own_words --data DIR [--every N] [--show]
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from notes_connector.parse.labels import Intent
from notes_connector.text.words import stem, words_of
from scripts.evaluate.player import Trials
from scripts.evaluate.verdicts import Change
from scripts.train.public import requests

# Kept apart from the checker's own lists, so that a mistake in those shows up here.
SLIGHT = """a an the i im ive id my me we our he she his her they their it its is am are was were be been has
have had do does and but or so to of in on at for with that this also just really very s"""
ALLOWED_IN_A_TASTE = 2
TASTES = {"likes", "dislikes", "gift ideas"}


def nearly_empty(vault: Path) -> Path:
    """A vault that becomes quite empty is taken for an unmounted disk."""
    (vault / "Home.md").touch()
    return vault


def changes(trials: Trials, texts: Iterable[str]) -> Iterator[tuple[str, Change]]:
    for text in texts:
        with trials.conversation([text]):
            yield text, Change.between(trials.untouched, trials.notes())


def is_a_taste(change: Change) -> bool:
    return any(TASTES & set(piece.path) for piece in change.came)


def outcome(text: str, change: Change) -> str:
    if not change.came:
        return "dropped"
    kept = {stem(word) for piece in change.came for word in words_of(f"{piece.file} {piece.key or ''} {piece.text}")}
    missing = [word for word in words_of(text) if word not in SLIGHT.split() and stem(word) not in kept]
    if len(missing) > ALLOWED_IN_A_TASTE * is_a_taste(change):
        return "a word missing"
    if any(piece.file == "Inbox.md" for piece in change.came):
        return "whole, in the inbox"
    is_anothers = any(piece.file.startswith("People/") and piece.file != "People/Me.md" for piece in change.came)
    return "whole, in a new person's note" if is_anothers else "whole, in the owner's note or the day's"


def stray(change: Change) -> str:
    is_anothers = any(piece.file.startswith("People/") and piece.file != "People/Me.md" for piece in change.came)
    return (
        "a taste, or in a person's note" if is_a_taste(change) or is_anothers else "kept" if change.came else "not kept"
    )


def report(title: str, results: Iterable[tuple[str, str, Change]], fine: str, *, show: bool) -> None:
    counts: Counter[str] = Counter()
    for text, result, change in results:
        counts[result] += 1
        if show and result != fine:
            print(
                f"{result}: {text}",
                *(f"    {piece.file} {piece.path[-2:]}: {piece.text}" for piece in change.came),
                sep="\n",
            )
    print(
        f"{title}: {counts.total()}",
        *(f"  {n / counts.total():6.1%} {name}" for name, n in counts.most_common()),
        sep="\n",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth line")
    parser.add_argument("--first", type=int, default=0, help="and start at this one")
    parser.add_argument("--show", action="store_true", help="list whatever didn't end as it should")
    options = parser.parse_args()
    sample = slice(options.first, None, options.every)
    statements = (options.data / "personas.txt").read_text("utf-8").splitlines()[sample]
    others = [text for text, intent, held_out in requests(options.data) if held_out and intent is Intent.OTHER][sample]
    with (
        tempfile.TemporaryDirectory() as empty,
        tempfile.TemporaryDirectory() as scratch,
        closing(Trials(nearly_empty(Path(empty)), Path(scratch), {}, {})) as trials,
    ):
        stated = ((text, outcome(text, change), change) for text, change in changes(trials, statements))
        report("Statements", stated, "whole, in the owner's note or the day's", show=options.show)
        asked = ((text, stray(change), change) for text, change in changes(trials, others))
        report("Requests for other assistants", asked, "not kept", show=options.show)


if __name__ == "__main__":
    main()
