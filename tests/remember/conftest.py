import pytest

from scripts.train.notation import clauses_of
from tests.remember.sample_household import household

__all__ = ["household"]


@pytest.fixture
def say_labelled(say, monkeypatch):
    """Says a message with the parse that its labels give, right or wrong, so that no test hangs on the model."""

    def say_it(line, **fields):
        clauses = clauses_of(line)
        monkeypatch.setattr("notes_connector.pipeline.offline_planner.parse", lambda *_: clauses)
        return say(clauses[0].message, **fields)

    return say_it
