"""Fetches what understanding and search need, so that later nothing waits on the network."""

from notes_connector.core import downloads
from pi.setup.guide import Guide


def run(guide: Guide) -> None:
    for model in ("encoder", "reranker", "reader"):
        downloads.fetch(model, verify=True)
    guide.say(f"The models are in {downloads.models_folder()}, and their checksums are right.")
