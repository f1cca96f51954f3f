"""Each kind of server is understood, and each kind of failure falls back to the offline planner."""

import json

import pytest

from notes_connector.core.messages import Command
from tests.llm import stand_in
from tests.llm.stand_in import KEY, Rejected, said

# The offline planner would choose Food, so Music shows whose plan was carried out.
FIGS = {"type": "memory", "person": "Tom", "location": ["Likes", "Music"], "item": "Figs"}


def say(pipeline, text="Tom likes figs"):
    return pipeline.handle(Command(text=text))


@pytest.mark.parametrize(
    ("rules", "own_address", "limit", "format"),
    [
        (stand_in.openai_rules, False, "max_completion_tokens", "json_schema"),
        (stand_in.openai_rules, True, "max_completion_tokens", "json_schema"),
        (stand_in.reasoning_rules, False, "max_completion_tokens", "json_schema"),
        (stand_in.ollama_rules, True, "max_tokens", "json_schema"),
        (stand_in.json_mode_rules, True, "max_tokens", "json_object"),
        (stand_in.bare_rules, True, "max_tokens", None),
    ],
)
def test_each_kind_of_server(start, llm, rules, own_address, limit, format):
    llm.rules, llm.key = rules, None
    llm.plans(FIGS)
    reply = say(start(base_url=llm.url) if own_address else start())
    assert (reply.status, reply.plans[0]["location"]) == ("saved", ["Likes", "Music"])
    (request,) = llm.accepted
    assert limit in request
    assert request.get("response_format", {}).get("type") == format
    assert request.get("store") is (None if rules is stand_in.json_mode_rules else False)
    assert (KEY in llm.keys_seen) is not own_address


@pytest.mark.parametrize(
    "content",
    [
        f"<think>{{hm}}</think>\n```json\n{json.dumps({'plans': [FIGS]})}\n```",
        json.dumps(FIGS | {"type": "Memory", "location": {"1": "Music", "0": "Likes"}}),
    ],
)
def test_json_as_unconstrained_models_write_it(start, llm, content):
    llm.script.append(said(content))
    assert say(start()).plans[0]["location"] == ["Likes", "Music"]


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (stand_in.hang, "in time"),
        (stand_in.drip, "in time"),
        (lambda handler: None, "can't reach"),
        (said(None, refusal="No."), "refused that request"),
        (said("", "content_filter"), "refused that request"),
        (said('{"plans": [', "length"), "JSON"),
        (said("Sure! Tom likes figs."), "JSON"),
        (said('{"plans": [{"type": "undo"}]}'), "JSON"),
        (said('{"plans": [{"type": "memory", "person": 7, "item": ["figs"]}]}'), "JSON"),
        (said('{"plans": [{"type": "chat", "text": "\\ud83d"}]}'), "JSON"),
        ({"choices": []}, "JSON"),
        (lambda handler: handler.send(200, b"<html>Log in</html>", "text/html"), "JSON"),
        (Rejected(401, f"Incorrect key {KEY}"), "API key"),
        (Rejected(404, "Deprecated", "model_not_found"), "retired"),
        (Rejected(429, "Slow down"), "too many"),
        (Rejected(429, "Pay up", "insufficient_quota"), "credit"),
        (Rejected(400, "Exceeds the context size"), "too long"),
        (Rejected(503, "Loading"), "503"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_falls_back_and_is_mentioned_once(start, llm, vault, failure, cause):
    pipeline = start(timeout=1 if cause == "in time" else 60)
    llm.script.extend([failure, failure])
    first, second = say(pipeline), say(pipeline, "Tom likes plums")
    assert (first.status, second.status) == ("saved", "saved")
    assert "- Figs\n- Plums\n" in (vault / "People/Tom.md").read_text()
    assert cause in first.text
    assert KEY not in first.text
    assert "LLM" not in second.text


def test_a_failure_is_mentioned_again_after_a_recovery_but_not_after_a_restart(start, llm):
    assert "retired" in say(start(model="gpt-3.5-turbo")).text
    assert "retired" not in say(start(model="gpt-3.5-turbo")).text
    llm.plans(FIGS)
    say(start())
    assert "retired" in say(start(model="gpt-3.5-turbo")).text


def test_a_hung_server_is_left_alone_for_a_while(start, llm):
    pipeline = start(timeout=0.3)
    llm.script.extend([stand_in.hang] * 3)
    replies = [say(pipeline, f"Tom likes {thing}") for thing in ("figs", "plums", "dates")]
    assert [bool(pipeline.workspace.journal.entry(reply.id).disclosed) for reply in replies] == [True, True, False]


def test_a_local_model_goes_on_loading_after_the_reply(start, llm):
    llm.rules, llm.key = stand_in.ollama_rules, None
    llm.script.append(load := stand_in.SlowLoad())
    assert say(start(base_url=llm.url, timeout=2)).status == "saved"
    assert not load.loaded.wait(1)
    load.may_end.set()
    assert load.loaded.wait(30)


def test_a_local_model_goes_on_loading_after_the_program_ends(start, llm, cli):
    llm.rules, llm.key = stand_in.ollama_rules, None
    llm.script.extend([stand_in.SlowLoad(), load := stand_in.SlowLoad()])
    start(base_url=llm.url, timeout=7)
    load.may_end.set()
    assert cli("say", "Tom likes figs").returncode == 0
    assert load.loaded.wait(60)
    assert llm.sent[-1] == "Hello"


def test_the_daily_cap_holds_across_restarts(start, llm):
    llm.plans(FIGS)
    llm.plans(FIGS)
    say(start(daily_calls=1))
    reply = say(start(daily_calls=1), "Tom likes plums")
    assert (reply.status, len(llm.accepted)) == ("saved", 1)
    assert "has had its 1 calls" in reply.text


def test_a_missing_key_is_named(start, monkeypatch):
    monkeypatch.delenv("INMYNOTES_OPENAI_KEY")
    assert "no API key" in say(start()).text


def test_a_prompt_can_be_overridden(start, llm, home):
    pipeline = start()
    (home / "prompts.yaml").write_bytes("\ufeffPlan: File it.\r\n".encode())
    llm.plans(FIGS)
    say(pipeline)
    assert llm.accepted[0]["messages"][0]["content"] == "File it.\nReply with JSON."
    (home / "prompts.yaml").write_text("plna: File it.")
    assert "is not a prompt" in say(pipeline).text
