import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect
from wyoming.asr import Transcript

from notes_connector.core.messages import Command
from tests.doors.harness import TOM
from tests.doors.satellite import exchange, wyoming_settings
from tests.doors.twilio import AUTH_TOKEN, SETTINGS, text_to

ROOT = Path(__file__).parents[2]
NOTES = {"People/Tom.md": TOM, "People/Zoë.md": TOM.replace("\n", "\r\n"), "Shopping List.md": "- [ ] Rice\n"}
SENTENCES = [
    "remember that Tom likes figs",
    "he doesn't like carrots",
    'under Gift Ideas in Zoë\'s note put vintage "R&B + soul" box set',
    "add oat milk to my shopping list",
    "Tom likes plums",
    "undo",
    "note that the spare key is under the blue pot",
    "does Tom like figs?",
]


def test_the_same_sentences_leave_the_same_bytes(bot, start_doors, open_page, vault, write, monkeypatch):
    monkeypatch.setenv("INMYNOTES_TWILIO_AUTH_TOKEN", AUTH_TOKEN)
    doors = start_doors(SETTINGS | wyoming_settings())
    page = open_page(doors)

    def type_into_page(text):
        page.get_by_label("Message").fill(text)
        with page.expect_response("**/api/commands"):
            page.keyboard.press("Enter")
        expect(page.locator(".thinking")).to_have_count(0)

    ways = {
        "terminal": lambda text: doors.pipeline.handle(Command(text=text)),
        "webhook": doors.post,
        "sms": lambda text: text_to(doors, text),
        "telegram": bot.ask,
        "wyoming": lambda text: exchange(doors, Transcript(text)),
        "page": type_into_page,
    }
    left = {}
    for door, say in ways.items():
        (vault / "Inbox.md").unlink(missing_ok=True)
        for file, text in NOTES.items():
            write(file, text)
        for sentence in SENTENCES:
            say(sentence)
        received = [(command.door, command.text) for command in doors.commands()[-len(SENTENCES) :]]
        assert received == [(door, sentence) for sentence in SENTENCES]
        left[door] = {note.name: note.read_bytes() for note in vault.rglob("*.md")}
    assert b"- Figs\n## Dislikes\n### Food\n- Carrots\n" in left["terminal"]["Tom.md"]
    assert b"R&B + soul" in left["terminal"]["Zoë.md"]
    assert left == dict.fromkeys(ways, left["terminal"])


def test_commands_are_filed_once_across_retries_and_a_kill():
    script = [sys.executable, "-m", "scripts.benchmark.webhook_load", "crash", "--commands", "100"]
    done = subprocess.run(script, capture_output=True, text=True, cwd=ROOT, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "0 lost, 0 doubled" in done.stdout
