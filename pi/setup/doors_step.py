"""The steps of setup for the web page, Telegram, an Android phone, SMS and Home Assistant."""

import json
import re
import subprocess
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime

from notes_connector.api import Pipeline, Workspace
from notes_connector.core.errors import NotesError
from notes_connector.core.services import Supervisor
from pi.setup.door_codes import qr_code, show_login
from pi.setup.guide import Guide
from pi.upkeep.instance import is_serving
from webhook.access.device_tokens import Tokens
from webhook.access.household import OWNER
from webhook.access.pairings import CODE_MINUTES, Pairings
from webhook.doors import open_doors
from webhook.home_assistant import allowed_networks
from webhook.http.sms import UNREGISTERED, sms_url
from webhook.phone_addresses import is_loopback, lan_address, webhook_url
from webhook.secret_names import NGROK_TOKEN, TELEGRAM_TOKEN, TWILIO_AUTH_TOKEN
from webhook.tasker import TASK_NAME, write_task
from webhook.telegram.connection import bot_name

TRIAL_SECONDS = 900
PAGE_ACCESS = {
    "network": "any device on the home network, without encryption",
    "tailscale": "your own devices anywhere, encrypted",
    "local": "this machine only",
}


def run(guide: Guide) -> None:
    """One door that can't be set up doesn't keep the others from being offered."""
    failures, wanted = [], False
    for key, question, step in _DOORS:
        try:
            suggested = guide.is_answered(key) or (key == "page" and not guide.unattended)
            if guide.confirm(key, question, suggested):
                wanted = True
                step(guide)
        except NotesError as error:
            guide.warn(str(error))
            failures.append(error)
    if failures:
        raise failures[0]
    if not wanted:
        guide.say("None was asked for. For the web page, Telegram, a phone or SMS: inmynotes setup --only doors")


def _page(guide: Guide) -> None:
    access = guide.choose("page.access", "Who may reach it?", PAGE_ACCESS, "local" if guide.unattended else "network")
    hosts = [_tailscale_name()] if access == "tailscale" else None
    guide.save({"webhook.host": "0.0.0.0" if access == "network" else "127.0.0.1", "page.hosts": hosts})
    if hosts:
        guide.say(f"To have Tailscale pass it on, run once: sudo tailscale serve --bg {guide.settings.webhook.port}")
    show_login(guide.home, guide.say)


def _tailscale_name() -> str:
    with suppress(OSError, subprocess.SubprocessError, ValueError, KeyError, TypeError):
        status = subprocess.run(["tailscale", "status", "--json"], capture_output=True, check=True, timeout=15)
        if name := str(json.loads(status.stdout)["Self"]["DNSName"]).rstrip("."):
            return name
    raise NotesError("Tailscale isn't running here.", "Install it, run `sudo tailscale up`, then run setup again.")


def _telegram(guide: Guide) -> None:
    guide.say("In Telegram, send /newbot to @BotFather. It answers with a token.")
    name = bot_name(guide.secret(TELEGRAM_TOKEN, "The bot's token"), guide.settings.telegram.api_url)
    pairings = Pairings(guide.home)
    before, code = pairings.accounts(), pairings.invite()
    guide.say(f"Within {CODE_MINUTES} minutes, scan this and press Start, or send @{name} the code {code}")
    guide.say(qr_code(f"https://t.me/{name}?start={code}"))
    if not before:
        _try_out(guide, "telegram.try", lambda _: "Paired." if pairings.accounts() else None)
    guide.say("To pair someone else in the household: inmynotes devices pair --member NAME")


def _ngrok(guide: Guide) -> None:
    guide.say("A free account at ngrok.com gives you one fixed domain and an auth token.")
    domain = guide.ask("ngrok.domain", "The domain", guide.settings.ngrok.domain)
    guide.secret(NGROK_TOKEN, "The auth token")
    guide.save({"ngrok.domain": domain})


def _android(guide: Guide) -> None:
    settings = guide.settings
    if is_loopback(settings.webhook.host) and not (settings.ngrok.domain or settings.page.hosts):
        raise NotesError("A phone can't reach this machine yet.", "Set up ngrok, or open the page to your network.")
    name = " ".join(guide.ask("android.name", "What is the phone called?", "Android").split())
    tokens = Tokens(guide.home)
    if any(device.name == name and device.person == OWNER for device in tokens.devices()):
        tokens.revoke(name)  # setup is being run again
    task = write_task(guide.home, webhook_url(settings), tokens.add(name))
    steps = (
        "Install Tasker on the phone.",
        f"Download the task from the web page, under Status, or copy {task} to the phone.",
        "In Tasker, hold the TASKS tab, choose Import Task, and pick that file.",
        f'Open "{TASK_NAME}", press play, and say: "take this down, my phone is set up".',
        "Add Tasker's Task Shortcut widget to the home screen, or give the task a Quick Settings tile.",
    )
    guide.say("\n".join(f"  {number}. {step}" for number, step in enumerate(steps, 1)))
    started = datetime.now().astimezone()

    def first_command(workspace: Workspace) -> str | None:
        for entry in workspace.journal.since(started):
            if entry.reply and entry.command.door == "webhook" and entry.command.conversation.startswith(f"{name}/"):
                return f"Your phone got through: {entry.reply.text}"
        return None

    _try_out(guide, "android.try", first_command)


def _sms(guide: Guide) -> None:
    number = re.sub(r"[\s().-]", "", guide.ask("sms.number", "Your own mobile number, as +447700900123"))
    if not re.fullmatch(r"\+\d{7,15}", number):
        raise NotesError(f'"{number}" isn\'t a full phone number.', "Begin with + and the country's code.")
    guide.secret(TWILIO_AUTH_TOKEN, "Twilio's auth token")
    url = sms_url(guide.settings, guide.secrets)
    guide.save({f"sms.numbers.{number}": OWNER})
    guide.say(f'In Twilio, set your number\'s "A message comes in" webhook to POST {url}#rc=3&rp=ct,rt,5xx')
    if number.startswith("+1"):
        guide.warn(f"{UNREGISTERED} Your texts are still filed, but expect the replies on Telegram or the web page.")
    guide.say('To turn a question down, text "no". Twilio takes a lone "stop" or "cancel" as unsubscribing.')


def _home_assistant(guide: Guide) -> None:
    present = ", ".join(guide.settings.wyoming.allowed) or None
    allowed = guide.ask("wyoming.allowed", "Home Assistant's IP address", present).replace(",", " ").split()
    allowed_networks(allowed)
    guide.save({"wyoming.enabled": True, "wyoming.allowed": allowed})
    address = f"host {lan_address()} and port {guide.settings.wyoming.port}"
    guide.say(f"In Home Assistant, add the Wyoming Protocol integration with {address}.")
    guide.say("Then choose In My Notes as a voice assistant's conversation agent.")


def _try_out(guide: Guide, key: str, outcome: Callable[[Workspace], str | None]) -> None:
    """Open the doors until `outcome` has something to report."""
    if is_serving(guide.workspace):
        guide.say("Restart In My Notes first, so that it has the new settings: sudo systemctl restart inmynotes")
        return
    if not guide.confirm(key, "Try it now?", not guide.unattended):
        return
    guide.say("Waiting for your phone. Ctrl-C skips this.")
    supervisor, deadline, report = Supervisor(), time.monotonic() + TRIAL_SECONDS, None
    with closing(Pipeline(Workspace.open(guide.vault))) as pipeline:
        supervisor.start(open_doors(pipeline, transcriber=None, health=supervisor.health, port=None))
        with suppress(KeyboardInterrupt):
            while not (report := outcome(pipeline.workspace)) and time.monotonic() < deadline:
                time.sleep(0.5)
            time.sleep(1)  # for the reply to leave
        supervisor.stop()
    guide.say(report or "Nothing came. It will be taken whenever `inmynotes serve` is running.")


_DOORS = (
    ("page", "Set up the web page?", _page),
    ("telegram", "Set up Telegram?", _telegram),
    ("ngrok", "Reach it from outside through ngrok, for phone assistants and SMS?", _ngrok),
    ("android", "Set up an Android phone with Tasker?", _android),
    ("sms", "Take text messages through Twilio?", _sms),
    ("wyoming", "Connect Home Assistant?", _home_assistant),
)
