from datetime import UTC, date, datetime
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from notes_connector.core.assets import TEMPLATES
from notes_connector.markdown.bullets import add_bullet
from notes_connector.markdown.inert import make_inert, plain
from notes_connector.markdown.inline import one_line
from notes_connector.markdown.moment import format_moment
from notes_connector.markdown.outline import parse
from notes_connector.markdown.properties import read_properties
from notes_connector.markdown.tags import read_tags
from notes_connector.markdown.templates import fill

NOW = datetime(2026, 12, 27, 15, 4, 5, tzinfo=UTC)
READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_~=[]()<>!#$%&^:;|-+. \n1ax", "%%", "[[", "<%", "&lt;", "<!--", "::", "---"]


@pytest.mark.parametrize("item", ["C#", "R&B", "5 < 6", "snake_case", "$5", "-5 degrees", "#1 fan", "https://a.b/#c"])
def test_ordinary_punctuation_is_written_as_said(item):
    assert make_inert(item) == item


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join).filter(one_line))
def test_any_item_reads_as_said_and_does_nothing(item):
    edit = add_bullet("- first\n", [], item)
    tokens = READER.parse(edit.text)
    assert len(tokens) == 12
    assert [(part.type, part.content) for part in tokens[8].children] == [("text", one_line(item))]
    assert edit.item == one_line(item)
    assert not any(active in edit.text for active in ("<%", "%%", "[[", "::", "<!", "$$", "=="))
    assert not read_tags(edit.text)
    assert not add_bullet(edit.text, [], item).changed


@pytest.mark.parametrize(
    ("links", "written"),
    [
        ({"tom": "Tom"}, "Met [[Tom]]'s mom, not Tomas"),
        ({"mom": "Mama", "Tom": "Work/Tom"}, "Met [[Work/Tom|Tom]]'s [[Mama|mom]], not Tomas"),
        ({"Tom": "a]] <% x %>"}, "Met Tom's mom, not Tomas"),
    ],
)
def test_links(links, written):
    assert make_inert("Met Tom's mom, not Tomas", links) == written


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ("***a*** _b_ ~~c~~ ==d== snake_case_name 2 * 3 * 4", "a b c d snake_case_name 2 * 3 * 4"),
        ("`*a* %%` [b](http://c/(d)) [[E/@F#G]] <b>h</b><br>i&amp;[^1]", "*a* %% b F h i&"),
        ("a %% b %% <!-- c --> <https://d.e/_f_> [g:: h] ^id", "a https://d.e/_f_ g: h"),
    ],
)
def test_plain(markdown, words):
    assert plain(markdown) == words


@pytest.mark.parametrize(
    "url",
    [
        "https://en.wikipedia.org/wiki/Up_(2009_film)",
        "https://a.example/_x_/?id=YQ==&b=c_",
        "https://a.example/Tom/*a*?x[]=1&amp;y=$1$#top",
        "www.a.example/_x_",
    ],
)
def test_an_address_stays_one_working_link(url):
    written = make_inert(f"Tom's film (see {url}), *later*.", {"Tom": "Tom"})
    links = [token.attrs["href"] for token in READER.parseInline(written)[0].children if token.type == "link_open"]
    assert [unquote(link).removeprefix("https://") for link in links] == [url.removeprefix("https://")]
    assert plain(written) == f"Tom's film (see {url}), *later*."


@pytest.mark.parametrize(
    ("format", "written"),
    [
        ("YYYY/MM-MMMM/YYYY-MM-DD ddd", "2026/12-December/2026-12-27 Sun"),
        ("dddd, MMM Do 'YY [at] h:mm a", "Sunday, Dec 27th '26 at 3:04 pm"),
        ("gggg-[W]ww GGGG-[W]WW Qo DDDD d E", "2027-W01 2026-W52 4th 361 0 7"),
        ("YYYYMMDDTHHmmss.SSSZ X", "20261227T150405.000+00:00 1798383845"),
        ("LL \\D", "December 27, 2026 D"),
    ],
)
def test_moment_formats(format, written):
    assert format_moment(NOW, format) == written


def test_ordinals():
    days = [format_moment(date(2026, 1, day), "Do") for day in (1, 2, 3, 11, 12, 13, 21, 22)]
    assert days == ["1st", "2nd", "3rd", "11th", "12th", "13th", "21st", "22nd"]


@pytest.mark.parametrize(
    ("template", "filled"),
    [
        ("# {{Title}} {{ date }} {{time}} {{date:D MMM}} {{x}}", "# Al 2026-12-27 15:04 27 Dec {{x}}"),
        ("{{yesterday}} {{date+1w:MM-DD}}", "2026-12-26 01-03"),
        ("<% tp.file.title %> <% tp.date.now() %> <%tp.date.now('DD', -2)%>", "Al 2026-12-27 25"),
        ('<% tp.file.creation_date() %> <% tp.date.tomorrow("Do") -%>', "2026-12-27 15:04 28th"),
        ("\ufeff<%*\nawait run()\n-%>\r\n\r\n---\r\na: <% tp.user.x() %>\r\n---\r\n", "---\r\na: \r\n---\r\n"),
        ("- <% tp.file.cursor() %>\n<<% x %>% y %>\n<% never closed", "- \n&lt;% y %>\n"),
    ],
)
def test_filling_a_template(template, filled):
    assert fill(template, title="Al", now=NOW) == filled


@pytest.mark.parametrize("title", ["@Tom Baker", "Baker, Tom", "O'Neil", "No"])
def test_a_title_keeps_the_frontmatter_valid(title):
    template = "---\na: {{title}}\nb: '{{title}}'\nc: [x, {{title}}]\nd:\n  - <% tp.file.title %>\n---\n"
    found = read_properties(fill(template, title=title, now=NOW))
    assert [found[key].values for key in "abcd"] == [(title,), (title,), ("x", title), (title,)]


def test_the_default_template_has_a_place_for_each_side():
    outline = parse((TEMPLATES / "interpersonal.md").read_text())
    assert outline.find(["Dislikes", "Smells"]).path == ("Likes and Dislikes", "Dislikes", "Smells")


@pytest.mark.parametrize(
    "heading", ["[1.2] - May", "[1.2][v1.2] - May", "[1.2](x.md) - May", "1.2 - May [![Badge](b.svg)](b.html)"]
)
def test_a_heading_matches_whatever_form_its_link_has(heading):
    note = f"## {heading}\n- old\n"
    assert add_bullet(note, ["1.2 - May"], "new").text == f"{note}- new\n"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("*a **b** c*", "a b c"),
        ("**a *b* c**", "a b c"),
        ("*a *b*", "*a b"),
        ("_a (_b_) snake_case_", "a (b) snake_case"),
    ],
)
def test_the_innermost_emphasis_pairs_first(written, read):
    assert plain(written) == read


def test_a_bullet_stays_out_of_a_fold_that_opens_for_the_next_section():
    fold = "\n<details>\n<summary>Old</summary>\n\n## Done\n"
    assert add_bullet(f"## Now\nText.\n{fold}", ["Now"], "new").text == f"## Now\nText.\n\n- new\n{fold}"


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*PIECES, *[" http://a"] * 8]), min_size=2, max_size=7).map("".join).filter(one_line))
def test_an_address_with_any_marks_in_it_is_at_most_a_link(item):
    edit = add_bullet("- first\n", [], item)
    parts = READER.parse(edit.text)[8].children
    assert {part.type for part in parts} <= {"text", "link_open", "link_close"}
    assert unquote("".join(part.content for part in parts)) == unquote(one_line(item))
    assert not any(mark in edit.text for mark in ("<%", "%%", "[[", "::"))
