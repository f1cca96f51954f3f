import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from werkzeug.exceptions import BadRequest
from werkzeug.wrappers import Request

from webhook.http.bodies import Body, read_body
from webhook.plain_text import shorten, split_text

JSON, FORM, TEXT = "application/json", "application/x-www-form-urlencoded", "text/plain"


def read(content, content_type):
    return read_body(Request.from_values(method="POST", data=content, content_type=content_type))


@pytest.mark.parametrize(
    ("content_type", "content", "text"),
    [
        (JSON, '{"text": "Zoë likes 寿司"}', "Zoë likes 寿司"),
        (JSON, '\ufeff{"text": "with a BOM"}', "with a BOM"),
        (JSON, '{"text": "Tom loves "Dune" a lot"}', 'Tom loves "Dune" a lot'),
        (JSON, '{"text": "Tom loves "Dune""}', 'Tom loves "Dune"'),
        (JSON, '{"text": "he likes "Up", "Jaws", and more"}', 'he likes "Up", "Jaws", and more'),
        (JSON, '{"source": "x", "text": "a 7" single", "at": 3}', 'a 7" single'),
        (JSON, '{"text": "one\r\ntwo "quoted"\n\tthree"}', 'one\ntwo "quoted"\n\tthree'),
        (JSON, r'{"text": "it is in C:\Users"}', r"it is in C:\Users"),
        (JSON, '{"text": "<<<left in>>>"}', "left in"),
        (JSON, r'{"text": "half \ud83d emoji"}', "half \ufffd emoji"),
        (FORM, '{"text": "curl -d without a type"}', "curl -d without a type"),
        (FORM, "text=Tom+likes+R%26B&device=x", "Tom likes R&B"),
        (FORM, "device=x&text=Tom likes R&B and C++", "Tom likes R&B and C++"),
        (FORM, "text=100% sure; 50%de", "100% sure; 50%de"),
        (FORM, "text=caf%E9", "café"),
        (FORM, "Tom likes figs & 1+1=2", "Tom likes figs & 1+1=2"),
        (TEXT, '{"text": "JSON all the same"}', "JSON all the same"),
        (TEXT, "{not JSON} at all", "{not JSON} at all"),
        (TEXT, "x=y is the rule\n", "x=y is the rule"),
        (None, "no type", "no type"),
        (f"{TEXT}; charset=ISO-8859-1", "café".encode("latin-1"), "café"),
        (TEXT, "café".encode("utf-16"), "café"),
        (
            "multipart/form-data; boundary=b",
            '--b\r\nContent-Disposition: form-data; name="text"\r\n\r\nhi\r\n--b--',
            "hi",
        ),
    ],
)
def test_the_text_survives(content_type, content, text):
    assert read(content, content_type).text == text


def test_other_fields_survive_beside_unescaped_quotes():
    content = '{"text": "say "hi", ok", "conversation": "kitchen", "notify": true}'
    assert read(content, JSON) == Body('say "hi", ok', "kitchen", notify=True)


@pytest.mark.parametrize(
    ("content_type", "content", "cause"),
    [
        (JSON, "", "empty"),
        (JSON, '{"text": "  "}', "empty"),
        (JSON, "{}", 'no "text"'),
        (JSON, '{"text": 5}', "must be a string"),
        (JSON, '["text"]', "must be an object"),
        (JSON, '{"text": "cut of', "malformed"),
        (JSON, "{not json", "malformed"),
        (JSON, '{"text": "a" "conversation": "b"}', "malformed"),
        (JSON, '{"text": "a", "conversation": []}', '"conversation"'),
        pytest.param(JSON, "[" * 60000, "nested|malformed", id="deep"),
        pytest.param(JSON, '{"text": "' + '",' * 30000, "malformed", id="many quotes"),
        (FORM, "message=hello", 'no "text"'),
        (TEXT, b"\x89PNG\xff", "charset"),
        (f"{TEXT}; charset=nonsense", "hello", "charset"),
    ],
)
def test_a_malformed_body_gets_its_cause(content_type, content, cause):
    with pytest.raises(BadRequest, match=cause):
        read(content, content_type)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(alphabet="ab \"\n',}{&é", min_size=1).map(lambda middle: f"x{middle}x"))
def test_words_pasted_into_json_arrive_whole(words):
    assert read('{"text": "' + words + '", "notify": true}', JSON).text == words
    assert read(json.dumps({"text": words}), JSON).text == words


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(alphabet="a \n😀"), st.integers(3, 12))
def test_splitting_loses_nothing_and_keeps_to_the_limit(text, limit):
    parts = split_text(text, limit)
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(0 < len(part.encode("utf-16-le")) <= 2 * limit for part in parts)
    assert len(shorten(text.strip(), limit).encode("utf-16-le")) <= 2 * limit
