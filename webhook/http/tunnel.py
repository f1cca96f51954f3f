"""An ngrok tunnel to a listener of its own, which has no page behind it."""

import logging
import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import yaml
from flask import Flask
from pyngrok import ngrok
from pyngrok.conf import PyngrokConfig
from pyngrok.exception import PyngrokError, PyngrokNgrokInstallError
from pyngrok.log import NgrokLog
from pyngrok.process import NgrokProcess

from notes_connector.api import Workspace
from notes_connector.config.secrets import Secrets
from notes_connector.core.errors import NotesError
from notes_connector.core.files import write_private
from notes_connector.core.services import Health
from webhook.http.http_server import serving
from webhook.secret_names import NGROK_TOKEN

CONNECTING = Health(True, "Connecting")
UPDATE_EVERY_SECONDS = 30 * 86400  # ngrok retires an agent after 14 months
UPDATE_RETRY_SECONDS = 3600
UPDATE_SECONDS = 300
_RETIRED = re.compile(r"ERR_NGROK_12[01]\b")


def auth_token(secrets: Secrets) -> str:
    if token := secrets.get(NGROK_TOKEN) or os.environ.get("NGROK_AUTHTOKEN"):
        return token
    raise NotesError("ngrok's auth token is missing.", f"Put {NGROK_TOKEN} in {secrets.path}.")


class Tunnel:
    name = "ngrok"

    def __init__(self, app: Flask, workspace: Workspace, require_credentials: Callable[[], None]) -> None:
        self._require_credentials = require_credentials
        self._app = app
        self._settings = workspace.settings.ngrok
        self._secrets = workspace.secrets
        self._folder = workspace.home.data / "ngrok"
        self._config_file = self._folder / "ngrok.yml"
        self._pid_file = self._folder / "agent.pid"
        self._program = Path(self._settings.agent).expanduser() if self._settings.agent else self._folder / "ngrok"
        self._health = CONNECTING
        self._is_retired = False
        self._next_update_try = 0.0

    def run(self, stop: threading.Event) -> None:
        logging.getLogger("pyngrok").setLevel(logging.CRITICAL + 1)  # the agent's errors quote the auth token
        self._health = CONNECTING
        self._require_credentials()
        config = self._configure()
        self._end_orphan()
        self._update_if_due()
        self._is_retired = False
        with serving(self._app, "127.0.0.1", 0) as port:
            agent = None
            try:
                agent = ngrok.get_ngrok_process(config)
                write_private(self._pid_file, str(agent.proc.pid).encode())
                ngrok.connect(f"http://127.0.0.1:{port}", pyngrok_config=config, url=self._settings.url)
                self._health = Health(True, f"Open at {self._settings.url}")
                while not stop.wait(0.5):
                    if self._is_retired:
                        raise self._retirement()
                    if agent.proc.poll() is not None:
                        raise NotesError("The ngrok agent stopped.")
            except PyngrokError as error:
                self._is_retired = self._is_retired or bool(_RETIRED.search(str(error)))
                raise self._retirement() if self._is_retired else _explain(error) from None
            finally:
                ngrok.kill(config)
                _close_output(agent)

    def health(self) -> Health:
        return self._health

    def _configure(self) -> PyngrokConfig:
        token, program = auth_token(self._secrets), self._program
        if self._settings.agent and not program.is_file():
            raise NotesError(f"There is no ngrok program at {program}.", "Correct or remove ngrok.agent.")
        agent = {"authtoken": token, "inspect_db_size": -1, "update_check": False, "remote_management": False}
        write_private(self._config_file, yaml.safe_dump({"version": "3", "agent": agent}).encode())
        config = PyngrokConfig(str(program), str(self._config_file), log_event_callback=self._follow)
        config.auth_token = None  # pyngrok would move it from the environment to the command line, for `ps` to show
        return config

    def _update_if_due(self) -> None:
        """Only the agent that we downloaded. If this fails, the one that is there may well still work."""
        if self._settings.agent or not self._program.is_file() or time.monotonic() < self._next_update_try:
            return
        if self._is_retired or abs(time.time() - self._program.stat().st_mtime) > UPDATE_EVERY_SECONDS:
            self._next_update_try = time.monotonic() + UPDATE_RETRY_SECONDS
            with suppress(OSError, subprocess.SubprocessError):
                command = [str(self._program), "update", "--config", str(self._config_file)]
                subprocess.run(command, capture_output=True, check=True, timeout=UPDATE_SECONDS)
                self._program.touch()

    def _retirement(self) -> NotesError:
        remedy = f"It is being updated. If this lasts, delete {self._program}, and the newest will be downloaded."
        if self._settings.agent:
            remedy = f"Run `{self._program} update`, or remove ngrok.agent to have one that is kept up to date."
        return NotesError("ngrok has retired this version of its agent.", remedy)

    def _follow(self, line: NgrokLog) -> None:
        """The agent reconnects by itself after the network drops; its log tells how that is going."""
        message = line.msg or ""
        if _RETIRED.search(line.line):
            self._is_retired = True
        if "reconnect" in message and self._health != CONNECTING:
            self._health = Health(False, "The tunnel is down, and reconnecting.")
        elif "session established" in message and not self._health.ok:
            self._health = Health(True, f"Open at {self._settings.url}")

    def _end_orphan(self) -> None:
        """An agent outlives a `kill -9` of ours, and would keep the domain from the new one."""
        with suppress(OSError, ValueError):
            pid = int(self._pid_file.read_text())
            if os.fsencode(self._config_file) in Path(f"/proc/{pid}/cmdline").read_bytes().split(b"\0"):
                os.kill(pid, signal.SIGKILL)


def _close_output(agent: NgrokProcess | None) -> None:
    """pyngrok leaves the pipe open, which would leak one descriptor for each reconnection."""
    if agent is not None and agent.proc.stdout is not None:
        agent.stop_monitor_thread()
        agent.proc.stdout.close()


def _explain(error: PyngrokError) -> NotesError:
    """Only ngrok's error code is passed on, since its message may quote the token."""
    if isinstance(error, PyngrokNgrokInstallError):
        return NotesError("The ngrok program couldn't be downloaded.", "Check the network, or set ngrok.agent.")
    if code := re.search(r"ERR_NGROK_\d+", str(error)):
        remedy = f"Check the auth token and ngrok.domain, or see https://ngrok.com/docs/errors/{code[0].lower()}."
        if code[0] == "ERR_NGROK_108":
            remedy = "Stop the other agents on this account, which has as many as its plan allows."
        return NotesError(f"ngrok refused with {code[0]}.", remedy)
    return NotesError("The ngrok agent couldn't connect.", "Check the network.")
