"""Downloads the models that the tests use, once, before they start in parallel."""

import sys

from notes_connector.core.downloads import fetch
from notes_connector.core.errors import NotesError
from pi.hearing.engines.whisper_files import prepare

if __name__ == "__main__":
    try:
        for model in ("encoder", "reranker", "reader", "piper"):
            fetch(model)
        for size in ("tiny", "base", "tiny.en", "base.en"):
            prepare(size)
    except NotesError as error:
        sys.exit(str(error))
