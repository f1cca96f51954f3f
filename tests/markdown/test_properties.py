import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from notes_connector.core.errors import Unplaceable
from notes_connector.markdown.inline import one_line
from notes_connector.markdown.properties import read_properties, set_property
from notes_connector.markdown.tags import read_tags


def note(frontmatter):
    return f"---\n{frontmatter}\n---\nBody\n"


@pytest.mark.parametrize(
    ("before", "key", "value", "after"),
    [
        ("é: 'ü' # kept\n# too", "city", "Leeds", "é: 'ü' # kept\n# too\ncity: Leeds"),
        ("a: 😀\u2028é\nCity: 'York' # old", "city", "St John's", "a: 😀\u2028é\nCity: 'St John''s' # old"),
        ("city:   # unknown", "city", "Leeds", "city: Leeds   # unknown"),
        ("city: \nb: 1", "city", "Leeds", "city: Leeds\nb: 1"),
        ("city: null", "city", "Leeds", "city: Leeds"),
        ("address: |\n  1 Road\n  Town\n\nb: 1", "address", "2 Lane, York", "address: 2 Lane, York\n\nb: 1"),
        ("home_town: a", "Home town", "NO", 'home_town: "NO"'),
        ("phone: 5550100", "phone", "5550123", 'phone: "5550123"'),
        ("age: 41", "age", "42", "age: 42"),
        ("a: 1", "birthday", "1994-03-14", "a: 1\nbirthday: 1994-03-14"),
        ("a: 1", "x", "a: b #c <% d %>", 'a: 1\nx: "a: b #c \\x3C% d %>"'),
        ("partner: [[Al]]", "partner", "Bo", "partner: Bo"),
        ("a: 1", "aliases", "Pip", "a: 1\naliases:\n  - Pip"),
        ("aliases:\ntags:\n- a", "aliases", "Pip", "aliases:\n- Pip\ntags:\n- a"),
        ("aliases: []", "aliases", "Baker, Tom", 'aliases: ["Baker, Tom"]'),
        ('aliases:\n    - "Al" # c\nb: 1', "aliases", "Pip", 'aliases:\n    - "Al" # c\n    - "Pip"\nb: 1'),
        ("aliases:\n  - ", "aliases", "Pip", "aliases:\n  - Pip"),
        ("aliases: Al, Bo", "aliases", "Pip", "aliases: [Al, Bo, Pip]"),
        ("email: [a@b.c, ]", "email", "d@e.f", "email: [a@b.c, d@e.f, ]"),
        ("tags: [a]", "tags", "#old friend", "tags: [a, old-friend]"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_setting_keeps_the_rest_of_the_frontmatter(before, key, value, after, newline):
    edit = set_property("\ufeff" + note(before).replace("\n", newline), key, value)
    assert edit.text == "\ufeff" + note(after).replace("\n", newline)
    assert not set_property(edit.text, key, value).changed


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- **Phone**:: 1 ^id\n", "- **Phone**:: 555 ^id\n"),
        ("Phone::\n", "Phone:: 555\n"),
        ("Call [phone:: 1] or (fax:: 2)", "Call [phone:: 555] or (fax:: 2)"),
        ("> phone:: 1 %% old %%\n", "> phone:: 555 %% old %%\n"),
        ("```\nphone:: 1\n```\n", "---\nphone: 555\n---\n```\nphone:: 1\n```\n"),
    ],
)
def test_an_inline_field_is_set_where_it_is(before, after):
    assert set_property(before, "phone", "555").text == after


def test_the_old_value_is_reported_unless_it_stays():
    assert set_property(note("city: York"), "city", "Leeds").previous == "York"
    assert set_property(note("aliases: [Al]"), "aliases", "Pip").previous is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (note("a: 1\nrole: chef: pastry"), "line 3"),
        (note("a: 1\na: 2"), "line 3"),
        (note("a: *nowhere"), "line 2"),
        (note("just words"), "line 2"),
        (note("city: &c York\nb: *c"), "shared"),
        (note("city:\n  name: York"), "nested"),
        (note("{a: 1}"), "form"),
        (note("a: " + "[" * 50 + "]" * 50), "40 levels"),
        ("---\na: 1\n\nBody\n", "never closed"),
    ],
    ids=lambda value: value[:30],
)
def test_frontmatter_that_is_broken_or_entangled_is_never_rewritten(text, cause):
    with pytest.raises(Unplaceable, match=cause):
        set_property(text, "city", "Leeds")


def test_values_are_never_coerced():
    found = read_properties(note("Phone: 0123\ncountry: NO\nfriends: [[[Al]], '[[Bo]]']\nnone: ~"))
    values = {key: found[key].values for key in ("phone", "country", "none")}
    assert values == {"phone": ("0123",), "country": ("NO",), "none": ()}
    assert found["friends"].values == ("[[Al]]", "[[Bo]]")


def test_broken_frontmatter_still_marks_a_note_private():
    text = note("role: chef: pastry\nprivate: true\ntags:\n  - secret")
    assert read_properties(text)["private"].values == ("true",)
    assert read_tags(text) == {"secret"}


def test_aliases_are_not_expanded():
    laughs = "a0: &a0 [x, x]\n" + "\n".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 200))
    assert set_property(note(laughs), "city", "Leeds").text == note(laughs + "\ncity: Leeds")


def test_tags():
    body = "# Head #One\n#two/deep, `#code` a#b #12 [x](#anchor) \\#no\n```\n#fenced\n```\n%%\n\n#Private\n%%\n"
    assert read_tags(note("Tags: '#zero, nil'") + body) == {"zero", "nil", "one", "two/deep", "private"}


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text("aeNO01 .:#-'\"\\[]{},&*!|>%@`<~=?\né", min_size=1, max_size=8).filter(one_line))
def test_any_value_reads_back_as_text_in_another_yaml_reader(value):
    text = set_property(set_property(note("b: [x]"), "a", value).text, "b", value).text
    read = yaml.safe_load(text.split("---\n", 1)[1].rpartition("\n---\n")[0])
    assert (str(read["a"]), read["b"]) == (one_line(value), ["x", one_line(value)])  # a number may be read as one


@pytest.mark.parametrize(
    ("before", "key", "value", "also", "after"),
    [
        (
            "contacts:\n  mail: a@b.c\n  phone: '1 2'\nb: 1",
            "phone",
            "3 4",
            None,
            "contacts:\n  mail: a@b.c\n  phone: '3 4'\nb: 1",
        ),
        ("contacts:\n  mail: a@b.c\nb: 1", "phone", "03 4", None, 'contacts:\n  mail: a@b.c\n  phone: "03 4"\nb: 1'),
        ("contacts:\n  mail:\nb: 1", "contacts.mail", "a@b.c", None, "contacts:\n  mail: a@b.c\nb: 1"),
        ("contacts:\n  - mail: x\n  - tel: y", "tel", "z", None, "contacts:\n  - mail: x\n  - tel: z"),
        ("links: {site: a, blog: b}", "blog", "c, d", None, 'links: {site: a, blog: "c, d"}'),
        ("partner:\n  city: York", "city", "Leeds", None, "partner:\n  city: York\ncity: Leeds"),
        ('phone: "555 01"', "phone", "555 02", True, 'phone: ["555 01", "555 02"]'),
        ("address: 1 Road, York", "address", "Leeds", True, 'address: ["1 Road, York", Leeds]'),
        ("contacts:\n  mail: a@b.c", "mail", "d@e.f", True, "contacts:\n  mail: [a@b.c, d@e.f]"),
        ("status:\n  - a\n  - b\nc: 1", "status", "done", False, "status:\n  - done\nc: 1"),
        ("status: []", "status", "done", False, "status: [done]"),
        ("rating:", "rating", "8", None, "rating: 8"),
        ("a: 1", "read", "true", None, "a: 1\nread: true"),
    ],
)
def test_nested_second_and_typed_values(before, key, value, also, after):
    assert set_property(note(before), key, value, also=also).text == note(after)
    assert not set_property(note(after), key, value, also=also).changed


def test_a_second_value_joins_an_inline_field_once():
    text = set_property("phone:: 1\n", "phone", "2", also=True).text
    assert text == set_property(text, "phone", "2", also=True).text == "phone:: 1, 2\n"


def test_a_nested_key_stands_alone_unless_it_may_be_somebody_elses():
    found = read_properties(note("contacts:\n  mail: a@b.c\nwife:\n  phone: 1\nlandlord:\n  name: Al\n  city: York"))
    assert found["mail"].values == found["contacts mail"].values == ("a@b.c",)
    assert found["wife phone"].values == ("1",)
    assert not found.keys() & {"phone", "city", "name"}
