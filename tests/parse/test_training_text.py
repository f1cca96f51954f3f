"""The text that the parser learns from can be read and drawn."""

from itertools import islice

import pytest

from notes_connector.core.assets import MODELS
from notes_connector.core.encoder import shared_encoder
from notes_connector.parse.labels import Intent
from scripts.train.corpus import Corpus, all_rules
from scripts.train.notation import problem_in
from tests.conftest import ROOT

DATA = ROOT.parent / "shared" / "data"
WRITTEN = [
    line
    for path in (MODELS / "text" / "messages").glob("*.txt")
    for line in path.read_text().splitlines()
    if line.strip() and not line.startswith("# ")
]


def test_every_written_message_is_well_formed():
    assert [(line, problem) for line in WRITTEN if (problem := problem_in(line))] == []
    assert problem_in("@fact @like [p Ann likes [i tea]")
    assert problem_in("@fact @fond [p Ann] likes [i tea]")


def test_every_intent_has_messages():
    labels = {word[1:] for line in WRITTEN for word in line.split() if word.startswith("@")}
    assert set(Intent) <= labels


@pytest.mark.skipif(not DATA.is_dir(), reason="the public data is not in ../shared/data")
def test_a_seed_draws_the_same_messages_and_each_gives_targets():
    rules = all_rules(DATA)
    first, again = (list(islice(Corpus(rules, seed=1).roughened(), 300)) for _ in range(2))
    assert [one.text for one in first] == [one.text for one in again]
    targets = [one.targets(shared_encoder().tokenizer) for one in first]
    assert all(one.pooled and len(one.ids) == len(one.groups) for one in targets)
