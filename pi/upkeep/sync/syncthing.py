"""Sync by Syncthing, which runs as its own service. We connect it, hurry it and watch it, through its REST API."""

import json
import os
import ssl
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from xml.etree import ElementTree

from notes_connector.api import Workspace
from notes_connector.core.errors import NotesError, Unavailable

TIMEOUT_SECONDS = 60
START_IT = "Start it with `sudo systemctl enable --now syncthing@$USER`."
_SET_UP = "Run `inmynotes setup --only sync`."
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "[::]": "[::1]"}


class Syncthing:
    """Its address and key are read from its own config, so we store neither."""

    def __init__(self, home: str | None) -> None:
        self._home = home

    def call(self, method: str, path: str, body: object = None, **query: str) -> Any:
        """The answer's JSON; None if it has none, or the thing asked about isn't there."""
        try:
            connection, key = self._connect()
            with closing(connection):
                content = None if body is None else json.dumps(body)
                connection.request(method, f"/rest/{path}?{urlencode(query)}", content, {"X-API-Key": key})
                response = connection.getresponse()
                answer = response.read()
            if response.status == HTTPStatus.OK:
                return json.loads(answer) if answer.strip() else None
        except (OSError, HTTPException, ValueError, ElementTree.ParseError) as error:
            raise Unavailable("Syncthing doesn't answer.", START_IT) from error
        if response.status == HTTPStatus.NOT_FOUND:
            return None
        raise NotesError(f"Syncthing refused: {answer.decode(errors='replace')[:200]}.", "Look at its own web page.")

    def own_id(self) -> str:
        return str(self.call("GET", "system/status")["myID"])

    def folder_holding(self, root: Path) -> dict[str, Any] | None:
        return next((one for one in self.call("GET", "config/folders") if root.is_relative_to(_path(one))), None)

    def _connect(self) -> tuple[HTTPConnection, str]:
        state = Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state")
        config = Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config")
        homes = [Path(self._home)] if self._home else [config / "syncthing", state / "syncthing"]
        home = next((one.expanduser() for one in homes if (one.expanduser() / "config.xml").exists()), None)
        gui = ElementTree.parse(home / "config.xml").find("gui") if home else None
        if home is None or gui is None:
            raise Unavailable("Syncthing has never run for this user.", START_IT)
        host, _, port = gui.findtext("address", "").rpartition(":")
        address, key = f"{_EVERY_ADDRESS.get(host, host)}:{port}", gui.findtext("apikey", "")
        if gui.get("tls") != "true":
            return HTTPConnection(address, timeout=TIMEOUT_SECONDS), key
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(home / "https-cert.pem")
        context.check_hostname = False  # that one certificate is trusted, whatever name it bears
        return HTTPSConnection(address, timeout=TIMEOUT_SECONDS, context=context), key


class SyncthingLink:
    def __init__(self, workspace: Workspace) -> None:
        self._syncthing = Syncthing(workspace.settings.sync.syncthing_home)
        self._vault = workspace.vault
        self._scanned = 0

    def exchange(self) -> None:
        """Left alone, Syncthing waits ten seconds before it notices a change."""
        folder, generation = self._folder(), self._vault.generation
        if generation != self._scanned:
            self._syncthing.call("POST", "db/scan", folder=folder["id"])
            self._scanned = generation
        self.examine()

    def examine(self) -> str:
        folder, call = self._folder(), self._syncthing.call
        status = call("GET", "db/status", folder=folder["id"]) or {}
        if status.get("error") or status.get("pullErrors"):
            problem = status.get("error") or "some files can't be written"
            raise NotesError(f"Syncthing has trouble with the vault: {problem}.", "Look at its own web page.")
        others = {device["deviceID"] for device in folder["devices"]} - {self._syncthing.own_id()}
        if not others:
            raise NotesError("Syncthing shares the vault with no other device.", _SET_UP)
        # A device that is switched off still counts, for as long as it lacks nothing.
        needs = [call("GET", "db/completion", folder=folder["id"], device=device) for device in others]
        if not any(need and need["needItems"] + need["needDeletes"] == 0 for need in needs):
            raise Unavailable(
                "No other device has the latest notes yet.", "Switch one on, and see that Syncthing runs there."
            )
        return "Another device has every note, by Syncthing."

    def has_sent(self, file: str) -> bool:
        folder = self._folder()
        name = (self._vault.root / file).relative_to(_path(folder)).as_posix()
        about = self._syncthing.call("GET", "db/file", folder=folder["id"], file=name) or {}
        return any(not copy.get("fromTemporary") for copy in about.get("availability") or ())

    def _folder(self) -> dict[str, Any]:
        folder = self._syncthing.folder_holding(self._vault.root)
        if folder is None:
            raise NotesError("Syncthing doesn't share the vault's folder.", _SET_UP)
        if folder["paused"] or folder["type"] != "sendreceive":
            raise NotesError("In Syncthing the vault is paused, or goes one way.", "Set it to Send & Receive there.")
        return folder


def _path(folder: dict[str, Any]) -> Path:
    return Path(folder["path"]).expanduser().resolve()
