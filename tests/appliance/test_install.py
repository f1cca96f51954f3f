import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UNITS = sorted((ROOT / "systemd").iterdir())
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd-analyze isn't installed")


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False)


@needs_systemd
@pytest.mark.parametrize("unit", UNITS, ids=lambda unit: unit.name)
def test_systemd_accepts_the_unit_and_rates_it_hardened(unit):
    verified = run("systemd-analyze", "verify", unit)
    assert verified.returncode == 0 and unit.name not in verified.stdout + verified.stderr, verified.stderr
    assert run("systemd-analyze", "security", "--offline=true", "--threshold=30", unit).returncode == 0


@pytest.mark.parametrize(
    ("option", "status", "said"), [("--help", 0, "usage"), ("--frob", 1, "--help"), ("--user", 1, "name")]
)
def test_the_installer_reads_its_options_before_it_does_anything(option, status, said):
    done = run(ROOT / "scripts/install-pi", option)
    assert done.returncode == status and said in done.stdout + done.stderr


@needs_systemd
def test_the_service_may_write_to_its_vault_and_to_no_other_folder_of_the_users(tmp_path, home):
    (home / "config.toml").write_text(f"vault = '{tmp_path}/100% \"my\" notes'\n")
    unit = Path(shutil.copy(ROOT / "systemd/inmynotes.service", tmp_path))
    assert "ProtectHome=read-only" in unit.read_text() and "ReadWritePaths" not in unit.read_text()
    (folder := tmp_path / "inmynotes.service.d").mkdir()
    (folder / "20-vault.conf").write_text(run(sys.executable, "-m", "pi.upkeep.sandbox").stdout)
    loaded = run("env", "SYSTEMD_LOG_LEVEL=debug", "systemd-analyze", "verify", unit).stdout
    assert re.findall("ReadWritePaths: (.*)", loaded) == [f'-{tmp_path}/100% "my" notes']
