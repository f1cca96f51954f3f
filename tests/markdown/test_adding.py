import pytest

from notes_connector.core.errors import Unplaceable
from notes_connector.markdown.bullets import add_bullet
from notes_connector.markdown.outline import parse

KANBAN = "---\nkanban-plugin: basic\n---\n\n## Next\n\n\n## Done\n\n- [x] a\n\n%% kanban:settings\n```\n{}\n```\n%%"
DRAWING = "---\nexcalidraw-plugin: parsed\n---\nBack\n\n# Excalidraw Data\n## Text Elements\na ^x\n%%\n## Drawing\n%%"

# What «» marks is what the edit inserts.
UNDER_FOOD = [
    "## Food\n«- plums\n»### Snacks\n- nuts\n",
    "## Food\n«- plums\n»\n\n## Music\n",
    "## Food«\n- plums\n»",
    "Food\n====\n- figs\n«- plums\n»\nMusic\n---\n",
    "## Food ##\n+ figs\n«+ plums\n»",
    "## 🍕 _FOOD_ :\n-\tfigs\n«-\tplums\n»",
    "## [[Recipes|Food]]\n  * figs\n«  * plums\n»",
    "## Food\n08) figs\n09) pears\n«10) plums\n»",
    "## Food\n1. figs\n1. pears\n«1. plums\n»",
    "## Food\n- [/] figs\n«- [ ] plums\n»",
    "## Food\n- [x] plums\n«- [ ] plums\n»",
    "## Food\n- figs\n\t- dried\n\n\tmore\n«- plums\n»\nProse\n",
    "## Food\n- figs\nlazy\n«- plums\n»",
    "## Food\n- figs ^a\n«- plums\n»\n^list\n",
    "## Food\n- figs\n\t%% why %%\n«- plums\n»%% later %%\n",
    "## Food\n- figs %% a\n## Music\nb %%\n«- plums\n»",
    "## Food\n- figs\n«- plums\n»%%\nnever closed\n",
    "## Food\n«- plums\n»- figs %% never closed\n",
    "## Food\n- figs\n«- plums\n»\n```\n- never closed\n",
    "## Food\nProse\n«\n- plums\n»\n```\nnever closed\n",
    "## Food\n«- plums\n\n»<!--\nnever closed\n",
    "## Food\n-« plums»\n- \n",
    "## Food\n- figs\n- [ ] «plums»\n",
    "## Food\n- «plums\n»\nProse\n",
    "## Food\n> [!note]\n> - figs\n«\n- plums\n»",
    "## Food\n| a |\n|---|\n| 1 |\n«\n- plums\n»",
    "## Food\n<div>\nx\n</div>\n«\n- plums\n»\n## Music\n",
    "## Food\nProse[^1]\n«\n- plums\n»\n[^1]: Note\n\n---\n",
    "## Food\n«-   plums\n\n»  ## Music\n",
    "$$\n## Food\n$$\n<!--\n## Food\n-->\n> ## Food\n\n## Food\n«- plums\n»",
    "---\n# Food\n---\n## Food\n«- plums\n»",
    "Text $$\nx\n$$\n## Food\n«- plums\n»",
    "- Price: $$\n- 100%% sure, `%%`\n## Food\n- Also $$\n«- plums\n»",
    "%%\n```\n%%\n## Food\n«- plums\n»",
    "```\n%%\n```\n## Food\n«- plums\n»",
    "a\x0c## Food\u2028## Food\n\x00\n## Food\n«- plums\n»",
    "\ufeff## Food\r- figs\r«- plums\r»## Music\n",
    "## Food\r\n- figs«\r\n- plums\r\n»",
    "«## Food\n- plums\n»",
    "# Pat\n«\n## Food\n- plums\n»",
    "# Music\n\n# Travel\n«\n# Food\n- plums\n»",
    "# Pat\n### Music\n«### Food\n- plums\n»",
    "# Likes\n\n## Music\n«\n# Food\n- plums\n»",
    "## Music\n«\n## Food\n- plums\n»\n```\nnever closed\n",
    "«## Food\n- plums\n\n»## Music\n- ska %% never closed\n",
    KANBAN.replace("a\n\n%%", "a\n«\n## Food\n- [ ] plums\n»\n%%"),
    DRAWING.replace("Back\n", "Back\n«\n## Food\n- plums\n»"),
]
ELSEWHERE = [
    (["Likes", "Food"], "## Dislikes\n### Food\n- plums\n## Likes\n«### Food\n- plums\n»"),
    (["Likes", "Food"], "# Likes\n## Dislikes\n### Food\n«## Food\n- plums\n»"),
    (["Likes and Dislikes", "Likes", "Food"], "## Likes\n### Food\n«- plums\n»"),
    (["A", "C"], "# A\n## B\n### C\n## C\n«- plums\n»"),
    (["A", "B", "C"], "# A\n\n### X\n«\n### B\n\n#### C\n- plums\n»\n# Z\n"),
    (["Cafe\u0301"], "## Café\n«- plums\n»"),
    (["Food 👎", "Fruit"], "# Food 👍\n## Fruit\n# Food 👎\n## Fruit\n«- plums\n»"),
    (["Food"], "## 1\ufe0f\u20e3 Food\n«- plums\n»"),
    (["C#"], "## C\n## C++\n## C#\n«- plums\n»"),
    (["<b> #x"], "«## &lt;b> \\#x\n- plums\n»"),
    ([], "# Likes\n- figs\n# Important Details\n«- plums\n»## Relationship\n"),
    ([], "## Notes\n«- plums\n»## Dislikes\n- kale\n"),
    ([], "## Likes\n## Dislikes\n- kale\n«## Important Details\n- plums\n»"),
    ([], "# Shopping\n- [ ] milk\n«- [ ] plums\n»\n## Notes\nProse\n"),
    ([], "Prose\n«\n- plums\n»"),
    ([], "---\na: b\n---«\n- plums\n»"),
    ([], KANBAN.replace("Next\n", "Next\n«- [ ] plums\n»")),
    ([], DRAWING.replace("Back\n", "Back\n«\n- plums\n»")),
]


@pytest.mark.parametrize(("location", "marked"), [(["Food"], note) for note in UNDER_FOOD] + ELSEWHERE)
def test_a_bullet_is_one_insertion_in_the_right_place(location, marked):
    start, _, rest = marked.partition("«")
    inserted, _, end = rest.partition("»")
    assert add_bullet(start + end, location, "plums").text == start + inserted + end


def test_the_edit_tells_the_real_path_and_line():
    edit = add_bullet("# Pat\n## **Food**\n- figs\n", ["food"], "plums")
    assert (edit.changed, edit.location, edit.line, edit.item) == (True, ("Pat", "Food"), 4, "plums")


@pytest.mark.parametrize("there", ["- Plums.", "- **plums** ^id", "1. [ ] plums %% ripe %%", "- a\n## Food\n- plums"])
def test_the_same_bullet_is_not_added_twice(there):
    note = f"## Food\n{there}\n"
    assert not add_bullet(note, ["Food"], "plums").changed
    assert add_bullet(note, ["Food"], "plums", allow_repeat=True).changed


def test_a_persons_detail_never_joins_whichever_list_is_last():
    note = "## Can't stand\n- kale\n"
    assert add_bullet(note, [], "Vegan", person=True).location == ("Important Details",)
    assert add_bullet("# Pat\n- tall\n", [], "Vegan", person=True).location == ("Pat",)


def test_the_notes_name_tells_a_title_from_a_section():
    assert add_bullet("# Pat\n- tall\n", ["Food"], "figs", title="Pat").location == ("Pat", "Food")
    assert add_bullet("# Music\n- ska\n", ["Food"], "figs", title="Pat").location == ("Food",)
    assert add_bullet("## Food\n", ["Pat", "Food"], "figs", title="Pat").location == ("Food",)


def test_a_linked_name_is_the_same_fact_when_said_again():
    links = {"Ananya": "Ananya Rao"}
    edit = add_bullet("", [], "Roommates with Ananya", links=links)
    assert edit.text == "- Roommates with [[Ananya Rao]]\n"
    assert not add_bullet(edit.text, [], "roommates with ananya", links=links).changed


def nested(depth):
    return "".join("\t" * level + "- x\n" for level in range(depth)) + "## Food\n"


def test_forty_levels_of_nesting_hide_no_heading():
    assert add_bullet(nested(40), ["Food"], "plums").text == nested(40) + "- plums\n"


@pytest.mark.parametrize(
    ("note", "location", "cause"),
    [
        (nested(41), ["Food"], "Line 41 .* 40 levels"),
        (">" * 5000, [], "40 levels"),
        ("x" * 6_000_000, [], "5 MB"),
        ("> # a\nb\n" * 1000, [], "tangled"),
        ("###### A\n", ["A", "B"], "six levels"),
        ("## Food %% never closed\n", ["Food"], "visible"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_note_that_cannot_take_a_bullet_is_refused_with_the_cause(note, location, cause):
    with pytest.raises(Unplaceable, match=cause):
        add_bullet(note, location, "plums")


def test_the_outline_holds_what_a_reader_sees():
    note = (
        "Intro %% aside %%\n# A\n- [x] **Met** [[People/Tom|him]] ^id\n\t- in\n\t  May\n\n"
        "> [!tip] Key\n> under the pot\n\n| a | [[B\\|b]] |\n|-|-|\n| 1 | 2 |\n\n```\ncode\n```\n<!-- gone -->\n"
    )
    intro, section = parse(note).sections
    assert [passage.text for passage in intro.passages] == ["Intro"]
    assert [(b.text, b.line, b.checked, b.depth, b.links) for b in section.bullets] == [
        ("Met him", 3, True, 0, ("People/Tom",)),
        ("in May", 4, None, 1, ()),
    ]
    assert section.bullets[0].raw == "**Met** [[People/Tom|him]] ^id"
    assert [(p.text, p.line) for p in section.passages] == [("Key under the pot", 7), ("a, b", 10), ("1, 2", 12)]
