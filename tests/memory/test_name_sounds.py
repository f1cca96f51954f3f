import string
from random import Random

import pytest

from notes_connector.core.messages import Role
from notes_connector.memory.name_sounds import CLOSE, SAME, SoundMatcher, matcher_for
from notes_connector.text.sounds import pronounce

NAMES = ["Abeera", "Siobhán", "Siobhan Gallagher", "Harshini", "Kwame", "Mei Lin", "Tom", "Wojtek", "Yuki"]


@pytest.fixture(params=["with espeak-ng", "without"])
def matcher(request, monkeypatch):
    monkeypatch.setattr(pronounce, "_remembered", {})
    if request.param == "without":
        monkeypatch.setenv("PATH", "")
    return SoundMatcher(NAMES)


@pytest.mark.parametrize(
    ("heard", "name"),
    [
        ("a beer a", "Abeera"),
        ("Abira", "Abeera"),
        ("her sheeny", "Harshini"),
        ("shivon", "Siobhán"),
        ("voytek", "Wojtek"),
        ("may lynn", "Mei Lin"),
        ("you key", "Yuki"),
    ],
)
def test_a_misheard_name_ranks_first(matcher, heard, name):
    best, similarity = matcher.rank(heard)[0]
    assert best == name
    assert similarity >= CLOSE


@pytest.mark.parametrize("stranger", ["Tim", "Priya", "Harshita", "Kate"])
def test_another_name_is_never_as_good_as_the_same(matcher, stranger):
    assert matcher.rank(stranger, SAME) == []


def test_finds_the_whole_name_without_its_possessive(matcher):
    text = "tell a beer a about shivon gallagher's dog"
    found = [(text[match.start : match.end], match.name) for match in matcher.find(text)]
    assert found == [("a beer a", "Abeera"), ("shivon gallagher", "Siobhan Gallagher")]


@pytest.mark.parametrize("words", ["", " - ", "😀", "x" * 500, "--help", "42"])
def test_odd_words_match_nobody(matcher, words):
    assert matcher.rank(words, CLOSE) == []


def test_a_name_in_another_script_matches_itself():
    assert SoundMatcher(["李明", "Ольга", "Tom"]).rank("ольга") == [("Ольга", 1.0)]


def test_holds_among_five_hundred_names():
    random = Random(0)
    others = ["".join(random.choice(part) for part in (string.ascii_lowercase, "aeiou") * 3) for _ in range(500)]
    assert SoundMatcher(others + NAMES).rank("her sheeny")[0][0] == "Harshini"


def test_the_matcher_is_kept_until_people_change(write, open_pipeline):
    write("People/Tom.md", "---\naliases: [Tommo]\n---\n")
    workspace = open_pipeline().workspace
    workspace.vault.refresh()
    first = matcher_for(workspace.view(Role.ROOM))
    assert first is matcher_for(workspace.view(Role.ROOM))
    assert first.rank("tommo")[0] == ("Tommo", 1.0)
    write("People/Yuki.md", "")
    workspace.vault.refresh()
    assert matcher_for(workspace.view(Role.ROOM)).rank("you key")[0][0] == "Yuki"
