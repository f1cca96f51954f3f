import pytest

from notes_connector.core.messages import Command, Role, Sender
from notes_connector.memory.resolver import find_people
from notes_connector.vault.turn import Turn
from notes_connector.vault.workspace import Workspace


@pytest.fixture
def find(household):
    workspace = Workspace.open()

    def find_as(said, **fields):
        command = Command(**fields)
        rights = workspace.rights(command.sender.role)
        return find_people(said, Turn(command, rights, workspace.vault.view(rights)))

    yield find_as
    workspace.close()


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("greta", "Greta"),
        ("gretas", "Greta"),
        ("Gigi", "Greta"),
        ("my sister", "Greta"),
        ("my little sis", "Greta"),
        ("my sister greta", "Greta"),
        ("my boss", "Sam Adeyemi"),
        ("my boss Sam", "Sam Adeyemi"),
        ("my mother", "Mum"),
        ("mom", "Mum"),
        ("Lindqvist", "Sam Lindqvist"),
        ("sam a", "Sam Adeyemi"),
        ("Sam Lindquist", "Sam Lindqvist"),
        ("Perpetau", "Perpetua"),
        ("Bartekk", "Bartek"),
        ("bar tech", "Bartek"),
        ("greta greta", "Greta"),
        ("I", "Me"),
    ],
)
def test_one_person_is_found(find, said, name):
    assert find(said).person.name == name


@pytest.mark.parametrize(("said", "name"), [("zoltan", "Zoltan"), ("sam okoro", "Sam Okoro"), ("Pam", "Pam")])
def test_a_clearly_new_name_is_new(find, said, name):
    found = find(said)
    assert (found.sure, found.candidates, found.new_name) == (True, (), name)


@pytest.mark.parametrize(("said", "names"), [("Sam", ["Sam Adeyemi", "Sam Lindqvist"]), ("Grete", ["Greta"])])
def test_a_shared_name_or_a_near_miss_is_left_to_be_asked(find, said, names):
    found = find(said)
    assert not found.sure
    assert [person.name for person in found.candidates] == names


@pytest.mark.parametrize("said", ["my dentist", "my mother in law", "my ex manager", "the printer", "it", "she", ""])
def test_nobody_is_guessed(find, said):
    found = find(said)
    assert (found.candidates, found.new_name) == ((), None)


def test_a_title_and_a_surname_start_no_twin(write, find):
    write("People/Dr Piet Hallam.md", "")
    assert find("Dr Hallam").person.name == "Dr Piet Hallam"
    assert (find("Mrs Lindqvist").sure, find("Mrs Lindqvist").candidates[0].name) == (False, "Sam Lindqvist")


def test_somebody_elses_sister_is_not_mine(write, find):
    write("People/Nell.md", "## Family\n- Sister of [[Osric]]\n- Met at my sister's wedding\n- Has a sister\n")
    assert find("my sister").person.name == "Greta"


def test_a_members_i_is_the_member_and_their_sister_is_not_taken_for_the_owners(find):
    member = Sender(role=Role.MEMBER, name="Bartek")
    assert find("I", sender=member).person.name == "Bartek"
    assert find("my sister", sender=member).person is None
