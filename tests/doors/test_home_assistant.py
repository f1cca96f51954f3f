import socket

import pytest
from wyoming.asr import Transcript
from wyoming.handle import Handled, NotHandled
from wyoming.info import Describe, Info

from notes_connector.core.messages import ROOM
from tests.doors.harness import TOM
from tests.doors.satellite import exchange, wyoming_settings


def test_it_is_off_by_default(doors):
    assert "wyoming" not in doors.services


def test_it_describes_itself_as_a_conversation_agent(start_doors):
    info = Info.from_event(exchange(start_doors(wyoming_settings()), Describe()))
    (program,) = info.handle
    assert (program.installed, program.models[0].installed, program.models[0].languages) == (True, True, ["en"])
    assert info.intent == []


def test_a_room_holds_a_conversation(start_doors, daniels):
    doors = start_doors(wyoming_settings())
    context = {"conversation_id": "c1"}
    asked = Handled.from_event(exchange(doors, Transcript("daniel likes figs", context)))
    assert (asked.continue_conversation, asked.context) == (True, context)
    assert "Figs" in Handled.from_event(exchange(doors, Transcript("daniel moss", context))).text
    assert ["Figs" in note.read_text() for note in daniels] == [False, True]
    assert {command.sender for command in doors.commands()} == {ROOM}
    assert NotHandled.is_type(exchange(doors, Transcript("turn off the lights", context)).type)


@pytest.mark.parametrize("place", [{}, {"device_id": "kitchen"}, {"satellite_id": "assist_satellite.kitchen"}])
def test_a_question_can_be_answered_after_a_new_wake_word(start_doors, daniels, place):
    doors = start_doors(wyoming_settings())

    def say(text, chat, where=place):
        return exchange(doors, Transcript(text, where | {"conversation_id": chat})).data["text"]

    assert "wake me" in say("daniel likes figs", "c1")
    say("what does daniel moss like", "c2", {"device_id": "hall"})
    assert "Figs" in say("daniel moss", "c3")
    assert ["Figs" in note.read_text() for note in daniels] == [False, True]


def test_an_address_that_is_not_allowed_gets_nothing(start_doors, tom):
    doors = start_doors(wyoming_settings(allowed="127.0.0.2"))
    assert exchange(doors, Transcript("Tom likes figs")) is None
    assert (doors.commands(), tom.read_text()) == ([], TOM)


def test_a_line_that_is_no_event_only_ends_its_connection(start_doors, caplog):
    doors = start_doors(wyoming_settings())
    exchange(doors, Describe())
    for line in (
        b"hello\n",
        b"[]\n",
        b"{}\n",
        b'{"type": "transcript"}\n',
        b'{"type": "transcript", "data": {"text": 5}}\n',
    ):
        with socket.create_connection(("127.0.0.1", doors.pipeline.workspace.settings.wyoming.port), 60) as connection:
            connection.sendall(line)
            assert connection.recv(1) == b""
    assert Info.is_type(exchange(doors, Describe()).type)
    assert not caplog.records


def test_without_a_good_list_it_stays_closed_and_the_others_open(start_doors):
    doors = start_doors(wyoming_settings(allowed="the kitchen"))
    assert "wyoming.allowed" in doors.failure("wyoming")
    assert doors.post("hello").status_code == 200
