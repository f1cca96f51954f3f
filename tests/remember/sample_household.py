"""A small vault with several layouts, and a way to see what a conversation did to it."""

import pytest

from notes_connector.core.assets import TEMPLATES
from notes_connector.markdown.bullets import add_bullet
from notes_connector.markdown.outline import parse
from notes_connector.markdown.properties import set_property

LIKES = ("Likes and Dislikes", "Likes")
DISLIKES = ("Likes and Dislikes", "Dislikes")
DETAILS = ("Important Details",)
RELATIONSHIP = (*DETAILS, "Relationship")


def from_template(*bullets, **properties):
    text = (TEMPLATES / "interpersonal.md").read_text()
    for location, item in bullets:
        text = add_bullet(text, location, item).text
    for key, value in properties.items():
        text = set_property(text, key, value).text
    return text


NOTES = {
    "People/Me.md": from_template(),
    "People/Greta.md": from_template(
        ((*LIKES, "Food"), "Green tea"),
        ((*LIKES, "Smells"), "Coffee"),
        ((*DISLIKES, "Food"), "Parsnips"),
        (DETAILS, "Allergic to walnuts"),
        (DETAILS, "Works at the bakery"),
        (RELATIONSHIP, "My younger sister"),
        aliases="Gigi",
        birthday="1990-05-04",
        mobile="555-0100",
    ),
    "People/Bartek.md": from_template(((*LIKES, "Music"), "Ska"), (RELATIONSHIP, "My brother")),
    "People/Sam Adeyemi.md": from_template((DETAILS, "Lives in Hull"), (RELATIONSHIP, "My manager")),
    "People/Sam Lindqvist.md": from_template((DETAILS, "Works as a vet")),
    "People/Mum.md": from_template(),
    "People/Perpetua.md": (
        "# Perpetua\n## Favourite dishes\n- Paella\n## Will not eat\n- Tripe\n## Health\n- Asthmatic\n"
        "## Odds and ends\n- Drives a van\n## Family\n- Married to [[Bartek]]\n## Things to buy her\n- Trowel\n"
    ),
    "People/Osric.md": "Osric mends clocks. He loves damsons.\n",
    "Shopping List.md": "# Shopping List\n- [ ] Lentils\n- [ ] Olive oil\n- [x] Soap\n",
    "Garden.md": "# Garden\n## Ideas\n- A bench\n## Jobs\n- Weed the path\n",
}


@pytest.fixture
def household(write, vault):
    """Call it for the bullets that came (+) and went (-), as "+ Greta: Likes > Food: Figs"."""
    for file, text in NOTES.items():
        write(file, text)

    def bullets():
        return [
            f"{path.stem}: {' > '.join(section.path[-2:])}: {'[x] ' * bool(bullet.checked)}{bullet.raw}"
            for path in sorted(vault.rglob("*.md"))
            for section in parse(path.read_text()).sections
            for bullet in section.bullets
        ]

    def changes():
        now = bullets()
        went = [f"- {line}" for line in before if line not in now]
        came = [f"+ {line}" for line in now if line not in before or now.count(line) > 1]
        return [line.replace("Likes and Dislikes > ", "").replace("Important Details > ", "") for line in went + came]

    before = bullets()
    return changes
