"""Has a picture made, and hands it to the pipeline as an attachment."""

import base64
import time
from pathlib import Path

import openai

from notes_connector.core.files import write_private
from notes_connector.core.messages import Attachment, Command
from notes_connector.core.plans import InboxPlan
from notes_connector.core.proposals import Proposal, Route
from notes_connector.llm.exchange import Exchange
from notes_connector.llm.failures import LlmFailure

IMAGE_SECONDS = 120
STAGED_SECONDS = 24 * 3600
_PNG = b"\x89PNG\r\n\x1a\n"


def make_image(prompt: str, command: Command, exchange: Exchange, staging: Path) -> Proposal:
    """The file is named for the command, so that a retry after a crash doesn't pay for a second picture."""
    path = staging / f"{command.id}.png"

    def request(client: openai.OpenAI) -> bytes:
        made = client.images.generate(model=exchange.settings.image_model, prompt=prompt, n=1, output_format="png")
        return base64.b64decode((made.data or [])[0].b64_json or "", validate=True)

    if not path.exists():
        content = exchange.call(prompt, request, IMAGE_SECONDS)
        if not content.startswith(_PNG):
            raise LlmFailure("What the LLM sent back isn't a picture.", "Check llm.image_model.")
        write_private(path, content)
    for old in staging.iterdir():
        if old != path and old.stat().st_mtime < time.time() - STAGED_SECONDS:
            old.unlink(missing_ok=True)
    picture = Attachment(name=f"Picture {command.sent_at:%Y-%m-%d %H%M%S}.png", path=str(path))
    return Proposal(Route.MEMORY, (InboxPlan(item=command.text),), attachments=(picture,))
