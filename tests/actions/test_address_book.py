import random

import pytest

from notes_connector.actions.address_book.vcards import BrokenCard, read_cards
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Role, Sender
from notes_connector.markdown.properties import read_properties
from notes_connector.text.birthdates import Birthday
from pi.contact_import import import_contacts


def card(name, *lines):
    return "\r\n".join(["BEGIN:VCARD", "VERSION:3.0", *[f"FN:{name}"] * bool(name), *lines, "END:VCARD", ""])


ZOE = card(
    "Dr. Zoë O'Brien",
    "N:O'Brien;Zoë;;Dr.;",
    "NICKNAME:Zo,Zed",
    "TEL;TYPE=HOME:020 7946 0001",
    "item1.TEL;type=pref:+44 7700 900123",
    "TEL;TYPE=WORK,FAX:020 7946 0002",
    "EMAIL:zoe@example.com",
    "BDAY:19900314",
    "ADR:;;1 High St\\nFlat 2;Leeds;;LS1\r\n  1AA;",
    "ORG:Acme\\, Inc.;Sales",
)


@pytest.fixture
def book(tmp_path):
    def save(content):
        (tmp_path / "book.vcf").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "book.vcf"

    return save


@pytest.fixture
def run(pipeline, book):
    return lambda *cards, yes=True, **options: import_contacts(pipeline, [book("".join(cards))], yes=yes, **options)


def notes(vault):
    return {path.stem: path.read_text() for path in vault.rglob("*.md")}


def values(vault, name):
    return {key: one.values for key, one in read_properties(notes(vault)[name]).items() if key != "tags" and one.values}


def test_a_card_becomes_a_note_once_and_one_undo_takes_it_all_back(run, vault, write, apply):
    write("People/Tom Baker.md", "---\nmobile: 07700 900555\n---\n- Likes figs\n")
    before = notes(vault)
    cards = (ZOE, card("Tom Baker", "TEL:+447700900555", "EMAIL:tom@example.com"))
    assert run(*cards, dry_run=True)
    assert notes(vault) == before
    assert run(*cards)
    assert values(vault, "Zoë O'Brien") == {
        "aliases": ("Dr. Zoë O'Brien", "Zo", "Zed"),
        "phone": ("+44 7700 900123", "020 7946 0001"),
        "fax": ("020 7946 0002",),
        "email": ("zoe@example.com",),
        "birthday": ("1990-03-14",),
        "company": ("Acme, Inc.",),
        "address": ("1 High St, Flat 2, Leeds, LS1 1AA",),
    }
    assert "# Gift Ideas" in notes(vault)["Zoë O'Brien"]
    assert notes(vault)["Tom Baker"] == "---\nmobile: 07700 900555\nemail: tom@example.com\n---\n- Likes figs\n"
    after = notes(vault)
    assert run(*cards)
    assert notes(vault) == after
    assert apply(type="undo").status == "undone"
    assert notes(vault) == before


def test_no_value_is_replaced_and_the_notes_own_keys_are_used(run, vault, write, capsys):
    write("People/Tom Baker.md", "---\ntel: 111 2222\ndob: 14/03/1990\nemployer: Monzo\n---\nEmail:: tb@example.com\n")
    run(card("Tom Baker", "TEL:333 4444", "BDAY:1990-03-14", "ORG:Acme", "EMAIL:TB@example.com", "EMAIL:t@example.org"))
    assert values(vault, "Tom Baker") == {
        "tel": ("111 2222", "333 4444"),
        "dob": ("14/03/1990",),
        "employer": ("Monzo",),
        "email": ("tb@example.com, t@example.org",),
    }
    assert "company “Monzo”, where the card has “Acme”" in capsys.readouterr().out


def test_the_vaults_template_is_filled_in(run, vault, write):
    write("Templates/Person.md", "---\ntags: [person]\nmobile:\nbirthday: YYYY-MM-DD\n---\n# {{title}}\n")
    run(card("Ann Lee", "TEL:020 7946 0003", "BDAY:1985-01-02"))
    assert notes(vault)["Ann Lee"] == (
        '---\ntags: [person]\nmobile: "020 7946 0003"\nbirthday: 1985-01-02\n---\n# Ann Lee\n'
    )


@pytest.mark.parametrize(
    ("note", "properties", "contact"),
    [
        ("Marek", "", card("Marek Nowak", "TEL:555 0100")),
        ("Marek Nowak", "", card("Marek", "TEL:555 0100")),
        ("John Smithers", "", card("Jon Smithers", "TEL:555 0100")),
        ("Mama", "phone: 555 0100", card("Susan Lee", "TEL:555-0100", "ORG:Acme")),
        ("Ann Lee", "phone: 555 0199\nbirthday: 1950-05-05", card("Ann Lee", "TEL:555 0100", "BDAY:1990-01-02")),
    ],
)
def test_a_doubtful_match_is_skipped(run, vault, write, capsys, note, properties, contact):
    write(f"People/{note}.md", f"---\n{properties}\n---\n")
    before = notes(vault)
    assert run(contact)
    assert notes(vault) == before
    assert f"It may be People/{note}.md" in capsys.readouterr().out


def test_namesakes_and_a_household_get_notes_of_their_own(run, vault):
    run(
        card("Sam Hill", "TEL:555 0100"),
        card("Sam Hill", "TEL:555 0200", "ORG:Acme"),
        card("Sam Hill", "TEL:(555) 0100", "EMAIL:sam@example.com"),
        card("Jo Hill", "TEL:555 0100"),
        card("", "ORG:AC/DC Repairs", "TEL:555 0300"),
        card("", "EMAIL:who@example.com"),
        card("", "TEL:5550400"),
        card("Friends", "X-ADDRESSBOOKSERVER-KIND:group"),
    )
    assert set(notes(vault)) == {
        "Sam Hill",
        "Sam Hill (Acme)",
        "Jo Hill",
        "AC DC Repairs",
        "who@example.com",
        "5550400",
    }
    assert values(vault, "Sam Hill") == {"phone": ("555 0100",), "email": ("sam@example.com",)}


@pytest.mark.parametrize("seed", range(6))
def test_the_second_import_changes_nothing_however_tangled_the_book(run, vault, write, seed):
    chance = random.Random(seed)
    names = ["", "", "Sam", "Sam Hill", "sam hill", "Hill, Sam", "Samuel Hill", "Jo", "Jo Hill", "Jo (work)", "R2/D2"]
    lines = [*(f"TEL:555 010{n}" for n in range(9)), "EMAIL:a@example.com", "EMAIL:b@example.com", "ORG:Acme"]
    lines += ["BDAY:1990-01-02", "BDAY:--0304", "NICKNAME:Sam", "NICKNAME:Jo Hill", "ADR:;;1 High St;;;;"]
    write(f"People/{chance.choice(names[2:9])}.md", "---\nphone: 555 0101\n---\n")
    cards = [card(chance.choice(names), *chance.sample(lines, chance.randint(1, 3))) for _ in range(12)]
    run(*cards)
    once = notes(vault)
    run(*cards)
    assert notes(vault) == once


def test_what_is_broken_is_reported_and_the_rest_goes_in(cli, book, vault, write):
    broken_note = "---\nphone: [\n---\n"
    write("People/Ann Lee.md", broken_note)
    cards = [card("Cut Short").replace("END:VCARD\r\n", ""), ZOE, card("Bad", "no colon here"), card("")]
    done = cli("import", "--yes", book("".join([*cards, card("Ann Lee", "EMAIL:ann@example.com")])))
    assert done.returncode == 1
    assert done.stderr.count("can't be read") == 3
    assert "line 1 of book.vcf" in done.stderr
    assert "Ann Lee was left out" in done.stdout
    assert set(notes(vault)) == {"Zoë O'Brien", "Ann Lee"}
    assert notes(vault)["Ann Lee"] == broken_note


def test_it_asks_about_a_doubt_and_before_it_writes(cli, book, vault, write):
    write("People/Marek.md", "")
    file = book(card("Marek Nowak", "TEL:555 0100"))
    assert "--yes" in cli("import", file, stdin="1\n").stderr
    assert notes(vault) == {"Marek": ""}
    assert cli("import", file, stdin="1\ny\n").returncode == 0
    assert values(vault, "Marek") == {"aliases": ("Marek Nowak",), "phone": ("555 0100",)}


def test_setup_offers_it(cli, book, vault):
    assert cli("setup", "--yes", "--only", "people", "--answer", f"people.import={book(ZOE)}").returncode == 0
    assert set(notes(vault)) == {"Zoë O'Brien"}


def test_only_the_owner_may_import(apply, vault):
    plan = {"type": "import", "source": "a.vcf", "people": [{"person": "Ann", "values": {"phone": ["1"]}}]}
    assert apply({"sender": Sender(role=Role.MEMBER, name="Ines")}, **plan).status == "error"
    assert notes(vault) == {}


@pytest.mark.parametrize(
    "saved",
    [
        ZOE.encode("utf-8-sig"),
        ZOE.encode("utf-16"),
        ZOE.replace("\r\n", "\n").encode(),
        ZOE.replace("\r\n", "\r").encode(),
        ZOE.replace("\r\n", "\r\r\n").encode(),
        ZOE.replace("BEGIN:VCARD", "\r\nbegin:vcard ").replace("TEL", "tel").rstrip().encode(),
        ZOE.replace("N:", "N;CHARSET=Windows-1252:").replace("GIN;CHARSET=Windows-1252", "GIN").encode("cp1252"),
        ZOE.replace("FN:Dr. Zoë", "FN;quoted-printable:Dr. Zo=C3=\r\n=AB").encode(),
        ZOE.encode().replace("ë".encode(), b"\xc3\r\n \xab"),
        ZOE.replace("END", f"PHOTO;BASE64:\r\nAAAA\r\nBBB=\r\n\r\nAGENT:\r\n{card('Other', 'TEL:1')}END").encode(),
    ],
    ids=range(10),
)
def test_a_file_reads_the_same_however_it_was_saved(book, saved):
    assert list(read_cards(book(saved))) == list(read_cards(book(ZOE)))


def test_birthdays_without_a_year_and_androids_nicknames(book):
    days = ["BDAY:--0229", "BDAY:--02-29", "BDAY;X-APPLE-OMIT-YEAR=1604:1604-02-29", "BDAY:0000-02-29T00:00:00Z"]
    assert {one.birthday for one in read_cards(book("".join(card("A", day) for day in days)))} == {Birthday(2, 29)}
    (one,) = read_cards(book(card("Ann", "BDAY:soon", "X-ANDROID-CUSTOM:vnd.android.cursor.item/nickname;Annie;1;;;")))
    assert (one.aliases, one.unread) == (("Annie",), ("its birthday, “soon”, isn't a date",))


def test_another_kind_of_file_is_refused_with_the_remedy(book):
    with pytest.raises(NotesError, match="not as CSV"):
        list(read_cards(book("Name,Phone\nAnn,555\n")))
    assert "UTF-8" in str(*read_cards(book(ZOE.encode("cp1252"))))


def test_the_exports_of_real_programs(public_data):
    cards = [one for file in sorted((public_data / "vcards").iterdir()) for one in read_cards(file)]
    assert len(cards) == 12
    assert not any(isinstance(one, BrokenCard) for one in cards)
    assert [one.birthday.year for one in cards if one.name == "John Doe"] == [1980, 2012, 1980]
