"""In My Notes as a library. Only the names in `__all__` are public; every submodule is private."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from notes_connector.api import Notes
    from notes_connector.core.errors import NotesError
    from notes_connector.core.messages import Reply, Source, Status

# onnxruntime reports to Microsoft, under a lasting device ID, unless this is set before it is first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = ["Notes", "NotesError", "Reply", "Source", "Status"]

_HOMES = {"Notes": "api", "NotesError": "core.errors"} | dict.fromkeys(("Reply", "Source", "Status"), "core.messages")


def __getattr__(name: str) -> object:
    # Loaded on first use, so that importing one small module doesn't load the pipeline.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
