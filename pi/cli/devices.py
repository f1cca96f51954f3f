"""`inmynotes devices`: who may come through which door."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from notes_connector.core.errors import NotesError
from pi.cli.common import JsonOption, print_json, print_text

if TYPE_CHECKING:
    from notes_connector.config.home import Home

devices = typer.Typer(help="Make, list and revoke tokens, pairings and the web login.", no_args_is_help=True)

MemberOption = Annotated[
    str | None, typer.Option("--member", metavar="PERSON", help="For this member of the household, not the owner.")
]


def _home() -> Home:
    from notes_connector.config.home import Home

    return Home.find()


@devices.command()
def add(
    name: Annotated[str, typer.Argument(help="What to call the phone or script.")],
    member: MemberOption = None,
    tasker: Annotated[bool, typer.Option("--tasker", help="Also write a task that Tasker can import.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Make a webhook token for one device. It is shown only this once."""
    from notes_connector.config.settings import load_settings
    from webhook.access.device_tokens import Tokens
    from webhook.phone_addresses import as_running, webhook_url
    from webhook.tasker import write_task

    url = webhook_url(as_running(_home(), load_settings(_home())))
    token = Tokens(_home()).add(name, member)
    task = str(write_task(_home(), url, token)) if tasker else None
    if as_json:
        print_json({"name": name, "token": token, "url": f"{url}/command", "tasker": task})
        return
    print_text(f"Send commands to {url}/command with this header, which won't be shown again:")
    print_text(f"\n  Authorization: Bearer {token}\n")
    if task:
        print_text(f"The Tasker task is at {task}, and on the web page under Status.")


@devices.command()
def pair(member: MemberOption = None) -> None:
    """Show a one-time code that pairs a Telegram account."""
    from webhook.access.pairings import CODE_MINUTES, Pairings

    print_text(f"Within {CODE_MINUTES} minutes, send this code to your bot:\n\n  {Pairings(_home()).invite(member)}\n")


@devices.command()
def login(
    reset: Annotated[bool, typer.Option("--reset", help="Make a new password, and sign every browser out.")] = False,
) -> None:
    """Make the web page's login, or show a QR code that signs a phone in."""
    from pi.setup.door_codes import show_login

    show_login(_home(), print_text, reset=reset)


@devices.command("list")
def list_devices(as_json: JsonOption = False) -> None:
    """List the tokens, paired accounts and web login."""
    from webhook.access.device_tokens import Tokens
    from webhook.access.login import Login
    from webhook.access.pairings import Pairings

    found = [*Tokens(_home()).devices(), *Pairings(_home()).devices(), *Login(_home()).devices()]
    width = max((len(device.name) for device in found), default=0)
    for device in found:
        if as_json:
            print_json(asdict(device))
        else:
            print_text(f"{device.name:{width}}  {device.added:10}  {device.person}")
    if not found and not as_json:
        print_text("There are none yet. See `inmynotes devices --help`.")


@devices.command()
def revoke(name: Annotated[str, typer.Argument(help="A device from the list, or a member for all of theirs.")]) -> None:
    """Shut a device or a member out, from their next request."""
    from webhook.access.device_tokens import Tokens
    from webhook.access.login import Login
    from webhook.access.pairings import Pairings
    from webhook.secret_names import WEBHOOK_TOKEN

    if name == WEBHOOK_TOKEN:
        raise NotesError("That token comes from the environment or secrets.toml.", "Remove it there, and restart.")
    revoked = [device for kind in (Tokens, Pairings, Login) for device in kind(_home()).revoke(name)]
    if not revoked:
        raise NotesError(f'No device or member is called "{name}".', "See `inmynotes devices list`.")
    print_text(f"Revoked {', '.join(device.name for device in revoked)}.")
