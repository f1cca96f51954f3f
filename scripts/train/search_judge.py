"""Write models/search.toml: how much each clue says that a passage answers, fitted on evaluation/recall/."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import closing
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from notes_connector.core.messages import Role
from notes_connector.recall.index.indexer import Indexer
from notes_connector.recall.search import judge
from notes_connector.recall.search.query import read_query
from notes_connector.recall.search.searcher import Searcher
from notes_connector.vault.workspace import Workspace
from scripts.evaluate.search import SETS

TRAINED_ON = ("chat", "third-chat", "friends", "diaries", "household", "family")
# Each model, and the clues that it must do without: the reader or the reranker may be missing.
MODELS = {"read": (), "ranked": ("margin",), "found": ("margin", "relevance", "share", "behind")}
# A look-up's share would follow the size of the vault, and a diary's overlap the style of these questions.
KINDS = {"lookup": ("share", "outdone"), "diary": ("overlap", "behind")}
FREEDOM = 1.0  # scikit-learn's C


def examples(folder: Path) -> Iterator[tuple[str, judge.Clues, bool]]:
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace.open(folder / "vault", Path(scratch))
        workspace.vault.refresh()
        view = workspace.view(Role.TRUSTED)
        with closing(Indexer(workspace.vault, Path(scratch) / "index")) as indexer:
            for case in map(json.loads, (folder / "questions.jsonl").read_text("utf-8").splitlines()):
                query, hits = Searcher(indexer).find(read_query(case["question"], view), view, 5)
                for hit in judge.judged(query, hits):
                    marked = hit.marked(query)
                    clues = judge.clues_of(query, hit, hits) | ({"margin": marked.margin} if marked else {})
                    yield (
                        judge.kind_of(query, hit, hits),
                        clues,
                        any(words in hit.passage.raw for words in case["evidence"]),
                    )


def fit(rows: list[tuple[judge.Clues, bool]], without: tuple[str, ...]) -> judge.Clues:
    names = [name for name in max((clues for clues, _ in rows), key=len) if not name.startswith(without)]
    rows = [row for row in rows if row[0].keys() >= set(names)]
    clues = np.array([[one[name] for name in names] for one, _ in rows])
    spread = clues.std(axis=0) + 0.1
    model = LogisticRegression(C=FREEDOM, max_iter=1000).fit(clues / spread, [is_right for _, is_right in rows])
    return {"bias": model.intercept_[0], **dict(zip(names, model.coef_[0] / spread, strict=True))}


def write(rows: list[tuple[str, judge.Clues, bool]]) -> None:
    lines = ["# Logits of a passage's answering the question. Written by scripts/train/search_judge.py."]
    for kind, name in product(KINDS, MODELS):
        weights = fit([row[1:] for row in rows if row[0] == kind], KINDS[kind] + MODELS[name])
        lines += ["", f"[{kind}.{name}]", *(f'"{clue}" = {weight:.3f}' for clue, weight in weights.items() if weight)]
    judge.WEIGHTS_FILE.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write([row for name in TRAINED_ON for row in examples(SETS / name)])
    print(f"Wrote {judge.WEIGHTS_FILE}")
