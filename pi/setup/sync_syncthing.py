"""Pairs this machine's Syncthing with another device, and shares the vault's folder with it."""

import getpass
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from notes_connector.core.errors import NotesError, Unavailable
from pi.setup.guide import Guide
from pi.setup.service import sudo_systemctl
from pi.upkeep.sync.syncthing import Syncthing
from pi.upkeep.systemd import unit_state

_NEVER_SYNCED = ("(?d).inmynotes-*.tmp", "(?d).obsidian/workspace*.json")
_START_SECONDS = 30


def connect(guide: Guide, patience: float) -> None:
    if guide.is_answered("sync.syncthing_home"):
        guide.save({"sync.syncthing_home": guide.ask("sync.syncthing_home", "Syncthing's own folder")})
    syncthing = Syncthing(guide.settings.sync.syncthing_home)
    own = _own_id(guide, syncthing)
    root = guide.workspace.vault.root
    folder = syncthing.folder_holding(root)
    if folder is None or len(folder["devices"]) < 2 or guide.is_answered("sync.device"):
        guide.say(f"In Syncthing on your other device, add this one and share the vault's folder with it:\n{own}")
        device = _add_device(guide, syncthing, own)
        if folder is None:
            chosen = _folder_id(guide, syncthing, device, patience)
            folder = syncthing.call("GET", "config/defaults/folder") | {"id": chosen, "path": str(root)}
            folder["label"] = root.name
        if all(known["deviceID"] != device for known in folder["devices"]):
            folder["devices"].append({"deviceID": device})
        syncthing.call("PUT", f"config/folders/{quote(folder['id'], safe='')}", folder)
    ignored = syncthing.call("GET", "db/ignores", folder=folder["id"])["ignore"] or []
    if missing := [pattern for pattern in _NEVER_SYNCED if pattern not in ignored]:
        syncthing.call("POST", "db/ignores", {"ignore": missing + ignored}, folder=folder["id"])


def _own_id(guide: Guide, syncthing: Syncthing) -> str:
    with suppress(Unavailable):
        return syncthing.own_id()
    unit = f"syncthing@{getpass.getuser()}"
    if (
        not guide.unattended
        and unit_state(unit) is not None
        and guide.confirm("sync.start", "Start Syncthing, now and at every boot? It needs sudo.", default=True)
        and sudo_systemctl("enable", "--now", unit)
    ):
        _wait_for(syncthing.own_id, _START_SECONDS)
    return syncthing.own_id()


def _add_device(guide: Guide, syncthing: Syncthing, own: str) -> str:
    typed = guide.ask("sync.device", "The other device's ID (Actions > Show ID)")
    device = str(syncthing.call("GET", "svc/deviceid", id=typed).get("id") or "")
    if device in {"", own}:
        raise NotesError("That isn't the ID of another device.", "Copy it whole from Actions > Show ID there.")
    address = guide.ask("sync.address", "Its address, or dynamic to have it found", "dynamic")
    if syncthing.call("GET", f"config/devices/{device}") is None:
        added = syncthing.call("GET", "config/defaults/device") | {"deviceID": device, "addresses": [address]}
        syncthing.call("PUT", f"config/devices/{device}", added)
    elif address != "dynamic":
        syncthing.call("PATCH", f"config/devices/{device}", {"addresses": [address]})
    return device


def _folder_id(guide: Guide, syncthing: Syncthing, device: str, patience: float) -> str:
    chosen = guide.ask("sync.folder", "The folder's ID, or nothing to take what that device offers", "")
    if not chosen:
        guide.say("Waiting for it to share a folder...")
        offers = _wait_for(lambda: syncthing.call("GET", "cluster/pending/folders", device=device), patience)
        if not offers:
            raise NotesError(
                "That device offered no folder.", "Edit the folder there, and tick this one under Sharing."
            )
        labels = {name: str(offer["offeredBy"][device]["label"]) for name, offer in offers.items()}
        chosen = guide.choose("sync.folder", "Which is the vault?", labels, min(labels) if len(labels) == 1 else None)
    if syncthing.call("GET", f"config/folders/{quote(chosen, safe='')}"):
        raise NotesError(f"Syncthing already keeps {chosen} in another folder here.", "Make that folder the vault.")
    return chosen


def _wait_for(look: Callable[[], Any], seconds: float) -> Any:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(Unavailable):
            if found := look():
                return found
        time.sleep(0.5)
    return None
