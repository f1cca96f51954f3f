import asyncio
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from notes_connector.config.home import Home
from notes_connector.config.settings import update_settings
from notes_connector.core.messages import OWNER_AT_TERMINAL
from tests.conftest import ROOT
from tests.doors.harness import TOM
from webhook.mcp_server import create_server


@pytest.fixture
def call(pipeline):
    """call("ask", question=...) gives the structured result, or the text of an error."""

    async def once(tool, arguments):
        async with Client(create_server(pipeline, read_only=False)) as client:
            result = await client.call_tool(tool, arguments)
            return result.content[0].text if result.is_error else result.structured_content

    return lambda tool, **arguments: asyncio.run(once(tool, arguments))


def contents(vault):
    return {path: path.read_text() for path in vault.rglob("*.md")}


def test_a_client_on_stdio_remembers_asks_and_undoes_beside_the_other_doors(doors, tom):
    async def session():
        server = StdioServerParameters(command=sys.executable, args=["-m", "pi", "mcp"], env={**os.environ}, cwd=ROOT)
        async with Client(server, mode="legacy") as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert {name for name, tool in tools.items() if not tool.annotations.read_only_hint} == {"remember", "undo"}
            assert all("sources" in tool.output_schema["properties"] for tool in tools.values())
            saved = (await client.call_tool("remember", {"text": "Tom likes figs"})).structured_content
            assert (saved["status"], saved["sources"][0]["file"]) == ("saved", "People/Tom.md")
            assert doors.post("Tom likes dates").json()["status"] == "saved"
            answer = (await client.call_tool("ask", {"question": "Does Tom like dates?"})).structured_content
            assert answer["verdict"] == "yes"
            assert (await client.call_tool("undo")).structured_content["status"] == "undone"

    asyncio.run(session())
    assert tom.read_text() == TOM.replace("- Olives\n", "- Olives\n- Dates\n")
    assert [entry.command.door for entry in doors.pipeline.history(OWNER_AT_TERMINAL)].count("mcp") == 3


def test_read_only_leaves_out_the_tools_that_write(pipeline):
    async def names():
        async with Client(create_server(pipeline, read_only=True)) as client:
            return {tool.name for tool in (await client.list_tools()).tools}

    assert asyncio.run(names()) == {"ask", "search", "brief"}


def test_the_tools_that_read_change_nothing_whatever_they_are_given(call, vault, tom, daniels):
    call("remember", text="Tom likes figs")
    assert call("remember", text="Daniel likes plums")["status"] == "question"
    before = contents(vault)
    for words in (
        "Daniel Moss",
        "Tom likes jazz",
        "undo",
        "forget that Tom likes olives",
        "remind me at 9 to call Tom",
    ):
        for tool, argument in (("ask", "question"), ("search", "query"), ("brief", "person")):
            assert call(tool, **{argument: words})["status"] in ("answered", "unknown", "ignored", "question")
    assert contents(vault) == before


def test_a_question_is_answered_by_calling_again(call, daniels):
    assert call("brief", person="Daniel")["choices"] == ["Daniel Adler", "Daniel Moss"]
    assert call("remember", text="Daniel likes plums")["choices"] == ["Daniel Adler", "Daniel Moss"]
    assert call("remember", text="Daniel Moss")["status"] == "saved"
    assert "Plums" in daniels[1].read_text()


def test_search_and_brief_cite_lines_and_nothing_private(call, write):
    write("People/Tom.md", "# Important Details\n- Allergic to peanuts\n# Private\n- Takes sertraline\n")
    write("House.md", "- The spare key is under the blue pot\n")
    write("Private/Safe.md", "- The spare key of the safe is behind the zebra painting\n")
    found, briefing = call("search", query="spare key"), call("brief", person="tom")
    assert found["sources"][0]["file"] == "House.md"
    assert "peanuts" in briefing["text"]
    everything = str([found, briefing, call("ask", question="What medicine does Tom take?")])
    assert "zebra" not in everything
    assert "sertraline" not in everything


@pytest.fixture
def mail_account(home, monkeypatch):
    monkeypatch.setenv("INMYNOTES_MAIL_PASSWORD", "unused")
    servers = {"mail.imap_host": "127.0.0.1", "mail.smtp_host": "127.0.0.1"}
    update_settings(Home.find(), {"mail.address": "me@example.com"} | servers)


def test_mail_is_refused_and_empty_words_are_an_error(mail_account, call, write):
    write("People/Tom.md", "---\nemail: tom@example.com\n---\n")
    assert "isn't allowed" in call("remember", text="email Tom that I am running late")
    assert "at least 1 character" in call("remember", text="  ")
