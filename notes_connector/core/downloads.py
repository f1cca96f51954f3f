"""Fetches the models listed in `models/downloads/`, resuming part files and checking every checksum."""

import hashlib
import os
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from pathlib import Path

from platformdirs import user_cache_path

from notes_connector.core.assets import MODELS
from notes_connector.core.errors import Unavailable
from notes_connector.core.files import locked_folder

HUB = "https://huggingface.co"
TIMEOUT_SECONDS = 60
CHUNK_BYTES = 1 << 18
FOLDER_MODE = 0o777  # less the umask: models hold nothing private, and users may share them


@dataclass(frozen=True)
class Download:
    name: str
    urls: list[str]
    sha256: str
    size: int


def models_folder() -> Path:
    return Path(os.environ.get("INMYNOTES_MODELS") or user_cache_path("inmynotes") / "models").expanduser()


@cache
def manifest(model: str) -> tuple[Download, ...]:
    listed = tomllib.loads((MODELS / "downloads" / f"{model}.toml").read_text("utf-8"))
    return tuple(Download(**file) for file in listed["file"])


def is_fetched(model: str) -> bool:
    return all(_is_whole(models_folder() / model / file.name, file) for file in manifest(model))


def fetch(model: str, *, verify: bool = False, timeout: float = TIMEOUT_SECONDS) -> Path:
    """The folder that holds the model's files. `verify` also hashes those already there."""
    folder = models_folder() / model
    if not verify and is_fetched(model):
        return folder
    try:
        with locked_folder(folder, FOLDER_MODE):
            for file in manifest(model):
                target = folder / file.name
                if not (_is_whole(target, file) and _has_checksum(target, file)):
                    _download(file, target, timeout)
    except OSError as error:
        raise Unavailable(
            f"Couldn't download the {model} model: {getattr(error, 'reason', None) or error}.",
            f"Check the network and the free space in {folder}, then try again.",
        ) from error
    return folder


def _is_whole(path: Path, file: Download) -> bool:
    return path.is_file() and path.stat().st_size == file.size


def _has_checksum(path: Path, file: Download) -> bool:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256


def _download(file: Download, target: Path, timeout: float) -> None:
    from http.client import HTTPException

    if os.environ.get("HF_HUB_OFFLINE", "").lower() in {"1", "true", "yes", "on"}:
        raise OSError("HF_HUB_OFFLINE is set")
    part = target.with_name(f"{target.name}.part")
    failure = OSError("it has no address")
    for url in file.urls:
        try:
            _resume(url.replace(HUB, os.environ.get("HF_ENDPOINT", HUB).rstrip("/"), 1), file, part, timeout)
        except (OSError, HTTPException) as error:
            failure = OSError(str(error))
            continue
        if part.stat().st_size < file.size:
            failure = OSError("the connection ended early")
        elif _has_checksum(part, file):
            part.replace(target)
            return
        else:
            part.unlink()
            failure = OSError("its checksum was wrong")
    raise failure


def _resume(url: str, file: Download, part: Path, timeout: float) -> None:
    from urllib.request import Request, urlopen

    had = part.stat().st_size if part.exists() else 0
    if had >= file.size:
        return
    request = Request(url, headers={"Range": f"bytes={had}-"} if had else {})
    with urlopen(request, timeout=timeout) as response:
        resumed = response.status == HTTPStatus.PARTIAL_CONTENT
        with part.open("ab" if resumed else "wb") as out, _progress(f"{part.parent.name}/{file.name}", file) as show:
            while out.tell() <= file.size and (chunk := response.read(CHUNK_BYTES)):
                out.write(chunk)
                show(out.tell())
            out.flush()
            os.fsync(out.fileno())


@contextmanager
def _progress(label: str, file: Download) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    console = Console(file=sys.stderr)
    with Progress("{task.description}", BarColumn(), DownloadColumn(), console=console, redirect_stdout=False) as bar:
        task = bar.add_task(f"Fetching {label}", total=file.size)
        yield lambda done: bar.update(task, completed=done)


if __name__ == "__main__":
    try:
        for name in sys.argv[1:]:
            fetch(name)
    except Unavailable as unavailable:
        sys.exit(str(unavailable))
