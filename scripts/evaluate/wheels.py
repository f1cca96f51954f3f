"""Checks that a Pi needs no compiler: each run-time dependency has an aarch64 wheel or is pure Python.

Needs uv and the package index. Usage: python -m scripts.evaluate.wheels
"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Pi OS Bookworm and Trixie: the Python of each, and the newest glibc tag that uv knows and it meets.
SYSTEMS = {"3.11": "aarch64-manylinux_2_36", "3.13": "aarch64-manylinux_2_40"}
COMPILED_BY_THE_INSTALLER = {"pyaudio"}


def uv(*arguments: str | Path) -> str:
    done = subprocess.run(["uv", *arguments], capture_output=True, text=True, check=False, cwd=ROOT)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def without_wheels(python: str, platform: str, scratch: Path) -> tuple[int, dict[str, str]]:
    """How many packages the appliance needs there, and the versions of those that have no wheel for it."""
    target = ("--python-version", python, "--python-platform", platform)
    wanted = ("pyproject.toml", "--extra", "pi", "--constraint", "requirements.txt")
    lock = scratch / f"pylock.{python.replace('.', '')}.toml"
    uv("pip", "compile", *wanted, *target, "--output-file", lock)
    packages = tomllib.loads(lock.read_text())["packages"]
    return len(packages), {package["name"]: package["version"] for package in packages if not package.get("wheels")}


def is_pure(name: str, version: str, scratch: Path) -> bool:
    """Builds it here, and reads the tag of the wheel that comes out."""
    folder = scratch / name
    uv("pip", "install", "--no-deps", "--python", sys.executable, "--target", folder, f"{name}=={version}")
    return "-none-any" in next(folder.glob("*.dist-info/WHEEL")).read_text()


def main() -> None:
    needing_a_compiler = set()
    with tempfile.TemporaryDirectory() as folder:
        for python, platform in SYSTEMS.items():
            total, sources = without_wheels(python, platform, Path(folder))
            print(f"Python {python}, {platform}: {total - len(sources)} of {total} packages have a wheel")
            for name, version in sources.items():
                if name in COMPILED_BY_THE_INSTALLER:
                    print(f"  {name} {version}: compiled by the installer")
                elif is_pure(name, version, Path(folder)):
                    print(f"  {name} {version}: pure Python")
                else:
                    needing_a_compiler.add(name)
    if needing_a_compiler:
        sys.exit(f"These would need a compiler: {', '.join(sorted(needing_a_compiler))}")


if __name__ == "__main__":
    main()
