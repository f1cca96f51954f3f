import json
import tomllib
from importlib import import_module

import pytest

from notes_connector.core.messages import Command
from pi.doctor.checklist import PARTS
from pi.doctor.examine import examine
from pi.setup.steps import STEPS
from tests.appliance.helpers import answers

OURS = ("--only", "vault,sync,people,private")


def config(home):
    return tomllib.loads((home / "config.toml").read_text())


def faults(*parts):
    return [(found.level, found.text) for _, found in examine(None, parts) if found.level != "ok" and found.remedy]


def test_every_step_and_check_is_there():
    assert all(callable(import_module(f"pi.setup.{step}_step").run) for step in STEPS)
    assert all(callable(import_module(f"pi.doctor.{part}_check").check) for part in PARTS)


def test_a_person_is_walked_through_and_a_second_run_changes_nothing(cli, home, vault, write):
    write("Contacts/Baker, Tom.md", "")
    write("Templates/Person.md", "## Presents\n")
    write("Journal/Monday.md", "")
    done = cli("setup", *OURS, stdin="\n" + "carrier pigeon\n4\n" + "\n\nAda\n\n\n" + "\nHealth\n")
    assert done.returncode == 0, done.stdout
    for shown in ("Tom Baker", "[Contacts]", "Templates/Person.md", "Presents", "can't hear 1 of 2"):
        assert shown in done.stdout
    saved = config(home)
    assert (saved["vault"], saved["owner"]) == (str(vault), "Ada")
    assert (saved["private_folders"], saved["private_headings"]) == (["Journal"], ["Health"])
    assert cli("setup", "--yes", *OURS).returncode == 0 and config(home) == saved


def test_unattended_it_stays_on_the_starter_vault_and_says_so(cli):
    done = cli("setup", "--yes", *OURS)
    assert done.returncode == 0 and "starter vault" in done.stdout
    assert any("starter vault" in text for _, text in faults("vault"))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--yes", "--only", "vaults"], "Choose among"),
        (["--yes", "--only", "vault", *answers(vault="/proc/nowhere")], "isn't a folder"),
        (["--yes", "--only", "vault", *answers(vault="/proc/nowhere", vault__create="yes")], "with sudo"),
        (["--yes", "--only", "private", *answers(privat__folders="Diary")], "No question took"),
        (["--yes", "--only", "people", *answers(people__template="Gone.md")], "isn't there"),
        (["--yes", "--only", "people", *answers(people__folder="../Out")], "outside the vault"),
        (["--yes", "--only", "sync", *answers(sync__method="git")], "--answer sync.url="),
        (["--yes", "--only", "sync", *answers(sync__method="git", sync__url="/proc/nowhere")], "can't reach"),
        (["--only", "people"], "add --yes"),
    ],
)
def test_a_bad_answer_fails_with_the_remedy_and_isnt_kept(cli, home, vault, options, said):
    (home / "config.toml").write_text("version = 1\n")
    done = cli("setup", *options)
    assert done.returncode == 1 and said in done.stdout + done.stderr
    assert config(home) == {"version": 1} and not list(vault.iterdir())


def test_doctor_passes_a_sound_install(cli, write):
    write("People/Tom.md", "")
    done = cli("doctor", "--json", "--only", "vault,journal,conflicts,models")
    assert done.returncode == 0, done.stdout
    assert {r["part"] for r in done.replies if r["level"] == "ok"} == {"vault", "journal", "conflicts", "models"}


def test_doctor_finds_each_fault_of_a_vault(home, write):
    (home / "config.toml").write_text('private_folders = ["Dairy"]\ntemplate = "Gone"\n')
    (home / "secrets.toml").write_text("")
    (home / "secrets.toml").chmod(0o644)
    write("People/Tom.md", "<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> origin\n")
    write("People/tom.md", "- Figs\n".encode("utf-16"))
    found = json.dumps(faults("system", "vault", "conflicts"))
    for words in ("read your secrets", "Dairy", "tom.md can't be read", "one file to Windows", "Gone", "markers"):
        assert words in found


def test_doctor_explains_a_broken_config(cli, home):
    (home / "config.toml").write_text("[sync]\nmetod = 'git'\n")
    done = cli("doctor")
    assert done.returncode == 1 and '"method"' in done.stdout


def test_doctor_names_the_facts_that_only_a_conflict_copy_holds(pipeline, write):
    note = write("Tom.md", "# Likes\n- Figs\n")
    for plan in ({"item": "Opera"}, {"item": "Jazz"}, {"item": "555-0100", "property": "phone"}):
        location = {} if "property" in plan else {"location": ["Likes"]}
        pipeline.handle(Command(plans=({"type": "memory", "file": "Tom.md"} | plan | location,)))
    note.rename(note.with_name("Tom.sync-conflict-20260101-101010-ABCDEFG.md"))
    write("Tom.md", "# Likes\n- Figs\n- Opera\n- Tea\n")
    (_, listed), *lost = faults("conflicts")
    assert "conflict copy" in listed and [level for level, _ in lost] == ["failure", "failure"]
    assert "555-0100" in lost[0][1] and "jazz" in lost[1][1].lower()
