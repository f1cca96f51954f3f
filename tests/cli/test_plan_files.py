import io
import json

import pytest

from notes_connector.core.errors import NotesError
from pi.cli.plan_files import read_plans

PLANS = [{"item": 'a "{" \\', "location": ["Café"]}, {"item": "b\u2028c"}]
LINES = "\n".join(json.dumps(plan, ensure_ascii=False) for plan in PLANS)


def read(content):
    return list(read_plans(io.BytesIO(content if isinstance(content, bytes) else content.encode())))


@pytest.mark.parametrize(
    "saved",
    [
        LINES,
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        "\r\n" + LINES.replace("\n", "\r\n \r\n"),
        LINES.replace("\n", "\r"),
        json.dumps(PLANS, indent=2),
        json.dumps(PLANS, indent=0),
        "\n".join(json.dumps(plan, indent=2) for plan in PLANS),
    ],
)
def test_plans_read_the_same_however_they_were_saved(saved):
    assert read(saved) == PLANS


def test_an_empty_list_is_passed_on_so_that_its_line_gets_a_reply():
    assert read("[]\n") == [[]]


@pytest.mark.parametrize(
    "broken", [b"nonsense", b'{"item": "cut', b'{"item": "caf\xe9"}', b"[" * 5000 + b"]" * 5000, b"}"]
)
def test_a_broken_line_costs_only_itself(broken):
    first, error, last = read(b'{"a": 1}\n' + broken + b'\n{"b": 2}\n')
    assert (first, last) == ({"a": 1}, {"b": 2})
    assert isinstance(error, NotesError)
