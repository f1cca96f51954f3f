import pytest

from notes_connector.config.home import Home
from notes_connector.core.errors import NotesError
from pi.doctor.llm_check import check
from pi.setup.guide import Guide
from pi.setup.llm_step import run

RADISHES = {"type": "memory", "person": "Robin", "location": ["Dislikes", "Food"], "item": "Radishes"}


def set_up(**answers):
    guide = Guide(Home.find(), {f"llm.{key}": value for key, value in answers.items()}, unattended=True)
    run(guide)
    return guide.settings.llm


def test_it_stays_off_unless_asked_for(llm):
    assert set_up().mode == "off"
    assert not llm.keys_seen


def test_openai_is_tested_capped_and_can_be_turned_off_again(llm):
    llm.plans(RADISHES)
    settings = set_up(server="openai", daily_calls="25")
    assert (settings.mode, settings.model, settings.daily_calls) == ("unsure", "gpt-6-luna", 25)
    assert set_up(server="off").mode == "off"


def test_a_local_server_is_asked_for_its_model_and_a_poor_one_is_warned_of(llm, capsys):
    llm.key = None
    llm.plans()
    settings = set_up(base_url=llm.url.removesuffix("/v1"), mode="always")
    assert (settings.base_url, settings.model, settings.mode) == (llm.url, "small", "always")
    assert "misread" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"server": "openai", "model": "gpt-3.5-turbo"}, "retired"),
        ({"server": "openai", "daily_calls": "lots"}, "llm.daily_calls"),
        ({"base_url": "localhost:11434"}, "llm.base_url"),
    ],
)
def test_one_that_does_not_work_is_not_turned_on(llm, answers, cause):
    with pytest.raises(NotesError, match=cause):
        set_up(**answers)
    assert set_up().mode == "off"


@pytest.mark.parametrize("answers", [{}, {"model": "small"}])
def test_a_server_with_no_model_is_told_to_pull_one(llm, answers):
    llm.key, llm.has_models = None, False
    with pytest.raises(NotesError, match=r"no model yet.*ollama pull"):
        set_up(base_url=llm.url, **answers)


def test_doctor(start, llm):
    assert not list(check(start(mode="off").workspace))
    llm.shutdown_date = "2027-01-14"
    llm.plans(RADISHES)
    answers, retires, calls = check(start(daily_calls=0).workspace)
    assert (answers.level, retires.level, calls.level) == ("ok", "warning", "warning")
    assert "2027-01-14" in retires.text
