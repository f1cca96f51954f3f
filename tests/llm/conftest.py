import json
import threading
import time

import pytest

from notes_connector.core.messages import Command
from notes_connector.core.plans import InboxPlan
from notes_connector.core.proposals import Proposal, Route
from notes_connector.vault.turn import Turn
from tests.llm.stand_in import KEY, StandIn

TOM = """---
tags: [person]
birthday: 1994-03-14
---
# Likes
## Food
- Green tea
## Music
# Dislikes
## Food
- Kale
# Important Details
- Allergic to peanuts
# Conversations
# Secrets
- Owes the bank money
"""


@pytest.fixture
def llm(monkeypatch):
    """The stand-in, at the address that the client takes for OpenAI's."""
    server = StandIn()
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("INMYNOTES_OPENAI_KEY", KEY)
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()
    thread.join()


@pytest.fixture
def start(home, write, llm, open_pipeline):
    """start(mode="unsure") opens a pipeline on a small vault with these LLM settings."""
    write("People/Tom.md", TOM)
    for name in ("Yuki", "Sam Reed", "Sam Okafor"):
        write(f"People/{name}.md", "---\ntags: [person]\n---\n# Likes\n# Dislikes\n")
    write("People/Quentin.md", "---\ntags: [person]\nprivate: true\n---\n# Likes\n- Poker\n")
    write("Diary/Monday.md", "The safe's code is 4417.\n")
    write("Shopping list.md", "- [ ] Milk\n")

    def open_with(**settings):
        table = "".join(f"{k} = {json.dumps(v)}\n" for k, v in ({"mode": "always", "timeout": 60} | settings).items())
        privacy = 'private_folders = ["Diary"]\nprivate_headings = ["Secrets"]\n'
        (home / "config.toml").write_text(f"{privacy}[llm]\n{table}")
        return open_pipeline()

    return open_with


@pytest.fixture
def in_doubt(start, llm):
    """in_doubt(sentence, *plans): the proposal when the offline planner has no idea, or None if it stays that way."""
    pipeline = start()

    def reconsider(text, *plans):
        llm.plans(*plans)
        command = Command(text=text)
        rights = pipeline.workspace.rights(command.sender.role)
        pipeline.workspace.vault.refresh()
        offline = Proposal(Route.MEMORY, (InboxPlan(item=text),), sure=False)
        turn = Turn(command, rights, pipeline.workspace.vault.view(rights))
        proposal = pipeline.planning.llm.reconsider(turn, offline, time.monotonic())
        return None if proposal is offline else proposal

    return reconsider
