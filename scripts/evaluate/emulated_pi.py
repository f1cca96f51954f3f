"""Installs the wheel in Debian for arm64, under emulation of a Pi 4's processor, and takes a recording to a bullet.

python -m scripts.evaluate.emulated_pi [--keep DIR]

It needs uv, and Debian's mmdebstrap, qemu-user-static and flite. It shows that the code and its libraries run on a
Cortex-A72's instructions. It is no real board, and says nothing of speed, memory, sound cards or pins.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from notes_connector.core.downloads import fetch, models_folder
from pi.hearing.engines.whisper_files import prepare

ROOT = Path(__file__).parents[2]
SUITE, PYTHON, PLATFORM = "bookworm", "3.11", "aarch64-manylinux_2_36"
PACKAGES = "python3,python3-pip,libstdc++6,libatomic1,libgomp1"
SAID, BULLET = "In my notes, remember that Abeera likes swiss cheese", "- Swiss cheese"
# onnxruntime and CTranslate2 choose their kernels by this file, and the host's would have them crash.
CORE = """processor\t: {number}
BogoMIPS\t: 108.00
Features\t: fp asimd evtstrm crc32 cpuid
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x0
CPU part\t: 0xd08
CPU revision\t: 3

"""


def run(*command: str | Path, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, env=env, cwd="/", stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(f"{Path(command[0]).name} failed with status {done.returncode}.\n{done.stdout}")
    return done.stdout


class Board:
    def __init__(self, folder: Path) -> None:
        self._folder, self._system = folder, folder / "system"
        self._libraries = self._system / "usr/local/lib" / f"python{PYTHON}" / "dist-packages"

    def build(self, sources: list[str]) -> None:
        """The host unpacks the system and the dependencies' aarch64 wheels, which would take the emulator an hour."""
        if not self._system.exists():
            options = ("--quiet", "--variant=extract", "--architectures=arm64", f"--include={PACKAGES}")
            run("mmdebstrap", *options, SUITE, self._system, *sources)
        (self._system / "proc").mkdir(exist_ok=True)
        cores = (CORE.format(number=number) for number in range(os.cpu_count() or 1))
        (self._system / "proc" / "cpuinfo").write_text("".join(cores))
        target = ("--python-version", PYTHON, "--python-platform", PLATFORM, "--target", self._libraries)
        run("uv", "pip", "install", "--quiet", "--python", sys.executable, *target, "-r", ROOT / "requirements.txt")

    def install(self) -> None:
        """The board's own pip installs the wheel, and so checks that what it needs is there for ARM."""
        run("uv", "build", "--quiet", "--wheel", "--python", sys.executable, "--out-dir", self._folder, ROOT)
        self.python("-m", "pip", "uninstall", "--quiet", "--yes", "inmynotes")
        self.python("-m", "pip", "install", "--quiet", "--no-index", "--no-compile", next(self._folder.glob("*.whl")))

    def python(self, *arguments: str | Path, **variables: str) -> str:
        environment = variables | {
            "PATH": os.environ["PATH"],
            "HOME": str(self._folder),
            "PYTHONHOME": str(self._system / "usr"),
            "PYTHONUSERBASE": str(self._folder / "user"),
            "PYTHONPATH": f"{self._libraries}:{self._system}/usr/lib/python3/dist-packages",
            "PIP_USER": "1",
            "PIP_NO_WARN_SCRIPT_LOCATION": "0",  # pip reads this one backwards
            "PIP_BREAK_SYSTEM_PACKAGES": "1",
            "PIP_ROOT_USER_ACTION": "ignore",
            "INMYNOTES_MODELS": str(models_folder()),
        }
        emulator = ("qemu-aarch64-static", "-cpu", "cortex-a72", "-L", self._system)
        return run(*emulator, self._system / "usr/bin" / f"python{PYTHON}", *arguments, env=environment)

    def file_a_recording(self) -> bool:
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            recording, home, note = (Path(scratch, name) for name in ("said.wav", "home", "vault/People/Abeera.md"))
            note.parent.mkdir(parents=True)
            note.write_text("# Likes\n")
            home.mkdir()
            (home / "config.toml").write_text('[voice]\nengine = "whisper"\nthreads = 1\n')
            run("flite", "-voice", "rms", "-t", SAID, "-o", recording)
            places = {"INMYNOTES_HOME": str(home), "INMYNOTES_VAULT": str(note.parents[1])}
            for line in self.python("-m", "pi", "listen", "--json", recording, **places).splitlines():
                print("Heard: {heard}\nReplied: {text}".format_map(json.loads(line)))
            return BULLET in note.read_text()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the system there, for the next run")
    parser.add_argument("--sources", nargs="*", default=[], help="a Debian mirror or an apt sources file")
    options = parser.parse_args()
    fetch("encoder")
    for size in ("tiny.en", "base.en"):  # converting starts a process, which the emulator can't
        prepare(size)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        board = Board(folder)
        board.build(options.sources)
        board.install()
        print(board.python("-c", "import platform, vosk; print(platform.machine(), platform.python_version())"), end="")
        sys.exit(0 if board.file_a_recording() else "The bullet isn't in the note.")


if __name__ == "__main__":
    main()
