"""That the language models are whole, and that they understand a sentence."""

from collections.abc import Iterator

from notes_connector.api import Workspace, parse
from notes_connector.core import downloads
from notes_connector.core.errors import Unavailable
from pi.doctor.findings import Finding, failure, ok, warning


def check(workspace: Workspace) -> Iterator[Finding]:
    downloads.fetch("encoder", verify=True)
    if parse("remember that Tom likes figs", ["Tom"])[0].items == ("figs",):
        yield ok("The models load, and understand a test sentence.")
    else:
        yield failure("The models misread a test sentence.", "Install In My Notes again.")
    for model in ("reranker", "reader"):
        try:
            downloads.fetch(model, verify=True)
        except Unavailable as error:
            yield warning(f"{error.cause} Search is less exact without it.", error.remedy)
