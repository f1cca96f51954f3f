import pytest

from notes_connector.core.messages import Command, Role, Sender


@pytest.fixture
def ask(pipeline):
    """Carries out a retrieval plan, so that these tests don't depend on how a sentence is understood."""

    def ask_plan(kind="section", *, role=Role.TRUSTED, sent_at=None, **fields):
        plan = {"type": "retrieval", "ask": kind, **fields}
        sender = Sender(role=role, name="Kim" if role is Role.MEMBER else "owner")
        return pipeline.handle(Command(plans=(plan,), sender=sender, **({"sent_at": sent_at} if sent_at else {})))

    return ask_plan


@pytest.fixture
def search(ask):
    return lambda question, **fields: ask("search", question=question, **fields)
