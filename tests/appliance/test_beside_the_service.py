"""What setup and doctor make of an installed service, with a stand-in for systemctl."""

import os
import pwd
import shlex
import threading
from contextlib import closing
from pathlib import Path

import pytest

from notes_connector.config.home import Home
from notes_connector.core.errors import Unavailable
from notes_connector.core.services import Health
from pi.doctor import service_check
from pi.setup.guide import Guide
from pi.setup.walk import walk
from pi.upkeep import alerts, systemd
from pi.upkeep.instance import sole_daemon

SOMEONE_ELSE = next(user.pw_name for user in pwd.getpwall() if user.pw_uid != os.geteuid())


@pytest.fixture
def unit(tmp_path, vault, monkeypatch):
    """unit(**properties) sets what `systemctl show` prints. By default it is active, ours, and may write the vault."""
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "systemctl").write_text(f"#!/bin/sh\ncat {shlex.quote(str(folder / 'shown'))}\n")
    (folder / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(systemd, "RUNNING_MARK", folder)

    def show(**properties):
        usual = {"LoadState": "loaded", "ActiveState": "active", "User": os.geteuid(), "ProtectSystem": "strict"}
        shown = usual | {"ReadWritePaths": f'-/media "{vault}"'} | properties
        (folder / "shown").write_text("".join(f"{name}={value}\n" for name, value in shown.items()))

    return show


@pytest.fixture
def set_up(vault, capsys):
    def run():
        with closing(Guide(Home.find(), {}, unattended=True)) as guide:
            assert walk(guide, ["vault"])
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("folder", "shut_out"),
    [
        ("/media/stick/Notes", False),
        ("/home/ada/Notes", True),
        ("/data/My Notes/Vault", False),
        ("/data/My", True),
        ("/mediathek", True),
    ],
)
def test_the_units_own_paths_say_where_the_service_can_write(unit, folder, shut_out):
    unit(ReadWritePaths='-/media "-/data/My Notes"')
    assert bool(systemd.sandbox_remedy(Path(folder))) == shut_out


@pytest.mark.parametrize("properties", [{"LoadState": "not-found"}, {"ProtectSystem": "no"}])
def test_without_a_sandbox_nothing_is_shut_out(unit, vault, properties):
    unit(ReadWritePaths="", **properties)
    assert systemd.sandbox_remedy(vault) is None


def test_setup_asks_for_a_restart_though_the_service_is_on_another_vault(unit, set_up):
    unit()
    said = set_up()
    assert "has the old settings" in said and "sandbox" not in said and "runs as" not in said
    unit(ActiveState="inactive")
    assert "systemctl restart" not in set_up()


def test_setup_and_doctor_tell_of_a_vault_outside_the_sandbox(unit, set_up, workspace, vault, monkeypatch):
    unit(ReadWritePaths="-/media")
    line = "inmynotes setup --only vault"
    assert line in set_up()

    def refuse():
        raise Unavailable("The vault is read-only.", "Give this user the right to write it.")

    monkeypatch.setattr(workspace.writer.presence, "require_writable", refuse)
    alerts.Alerts(workspace, dict, microphone=None).look(0)
    with sole_daemon(workspace):
        [shut_out] = service_check.check(workspace)
        unit()
        [read_only] = service_check.check(workspace)
    assert shut_out.level == "failure" and line in shut_out.remedy
    assert read_only.level == "failure" and "read-only" in read_only.text and line not in read_only.remedy


def test_setup_and_doctor_name_the_services_user_to_anyone_else(unit, set_up, workspace):
    unit(User=SOMEONE_ELSE)
    said = set_up()
    assert f"sudo -u {SOMEONE_ELSE} inmynotes setup" in said and "systemctl restart" not in said
    [finding] = service_check.check(workspace)
    assert finding.level == "failure" and f"sudo -u {SOMEONE_ELSE} inmynotes doctor" in finding.remedy


def test_doctor_waits_for_the_first_report_of_a_service_just_started(workspace, monkeypatch):
    watcher = alerts.Alerts(workspace, lambda: {"microphone": Health(False, "It is unplugged.")}, microphone=None)
    alerts.Alerts(workspace, dict, microphone=None).look(0)  # all was well before the restart
    stopped = threading.Event()
    stopped.set()
    watcher.run(stopped)
    with sole_daemon(workspace):
        with monkeypatch.context() as patched:
            patched.setattr(service_check, "REPORT_SECONDS", 0)
            assert [finding.level for finding in service_check.check(workspace)] == ["warning"]
        first_look = threading.Timer(0.3, watcher.look, [0])
        first_look.start()
        [finding] = service_check.check(workspace)
        first_look.join()
    assert finding.level == "failure" and "unplugged" in finding.text
