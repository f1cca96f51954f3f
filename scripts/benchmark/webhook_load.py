"""Puts a real `inmynotes serve` under load, on a vault of its own, and exits with 1 if a target is missed.

crash   10 clients send commands and retry them; the server gets `kill -9` half way. Each must be filed once.
speed   the webhook's throughput against the pipeline's own, then its memory over many commands.
steady  its memory alone, with the notes emptied every 1,000 commands, so that no growth is the vault's.
"""

import argparse
import json
import os
import re
import secrets
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any, NamedTuple

from notes_connector.core.messages import Command, Role, Sender, Status
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.pipeline.stale_saves import GRACE_SECONDS
from notes_connector.vault.workspace import Workspace

CLIENTS = 10
PATIENCE_SECONDS = 180
ROUND = 100
LEAST_THROUGHPUT_SHARE = 0.7
MOST_GROWTH_MB = 20
PEOPLE = (
    *("Amara", "Bruno", "Chloe", "Dmitri", "Elena", "Farid", "Greta", "Hiro"),
    *("Imogen", "Jonas", "Keiko", "Luca", "Marta", "Nadia", "Oscar", "Priya"),
)


def sentence(number: int) -> str:
    return f"under Parcels in {PEOPLE[number % len(PEOPLE)]}'s note put parcel {number}"


def empty_notes(vault: Path) -> None:
    """Wholly, since a note put back as it was is a stale save, whose lines would all go to the inbox."""
    for person in PEOPLE:
        (vault / "People" / f"{person}.md").write_text("")
    time.sleep(5 * GRACE_SECONDS)  # until the server has seen that they stay empty


def make_vault(folder: Path) -> tuple[Path, Path]:
    vault, home = folder / "vault", folder / "home"
    (vault / "People").mkdir(parents=True)
    empty_notes(vault)
    home.mkdir()
    (home / "config.toml").write_text('[webhook]\nrequests_per_minute = 1000000\n[voice]\nengine = "whisper"\n')
    return vault, home


class Memory(NamedTuple):
    """In MB. The system may drop mapped files at any time, which would hide a leak if only the whole were watched."""

    resident: float
    heap: float


class Server:
    def __init__(self, folder: Path) -> None:
        self.vault, self.home = make_vault(folder)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self._token = secrets.token_urlsafe()
        self._connections: dict[int, HTTPConnection] = {}
        self.retries = 0
        self.start()

    def start(self) -> None:
        ours = {"VAULT": str(self.vault), "HOME": str(self.home), "WEBHOOK_TOKEN": self._token}
        # The user's own secrets must stay out, or this server would open their bot.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("INMYNOTES_") or k == "INMYNOTES_MODELS"}
        command = [sys.executable, "-m", "pi", "serve", "--port", str(self._port), "--no-microphone"]
        environment = inherited | {f"INMYNOTES_{name}": value for name, value in ours.items()}
        self._process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for connection in self._connections.values():
            connection.close()

    def memory(self) -> Memory:
        resident, mapped = map(int, Path(f"/proc/{self._process.pid}/statm").read_text().split()[1:3])
        page = os.sysconf("SC_PAGE_SIZE") / 2**20
        return Memory(resident * page, (resident - mapped) * page)

    def send(self, number: int) -> dict[str, Any]:
        """Try under one key until the command's own reply comes."""
        connection = self._connections.setdefault(threading.get_ident(), HTTPConnection("127.0.0.1", self._port, 60))
        headers = {"Authorization": f"Bearer {self._token}", "Idempotency-Key": str(number)}
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(OSError, HTTPException):
                connection.request("POST", "/command", json.dumps({"text": sentence(number)}), headers)
                response = connection.getresponse()
                reply: dict[str, Any] = json.loads(response.read())
                if response.status == 200:
                    return reply
            connection.close()
            self.retries += 1
            time.sleep(0.2)
        sys.exit(f"Command {number} had no reply in {PATIENCE_SECONDS} s.")


@contextmanager
def running_server() -> Iterator[tuple[Server, ThreadPoolExecutor]]:
    with tempfile.TemporaryDirectory() as folder, closing(Server(Path(folder))) as server:
        clients = ThreadPoolExecutor(CLIENTS)
        try:
            yield server, clients
        finally:
            clients.shutdown(cancel_futures=True)


def times_filed(vault: Path) -> Counter[int]:
    notes = (note.read_text() for note in vault.rglob("*.md"))
    return Counter(int(number) for text in notes for number in re.findall(r"(?i)parcel (\d+)", text))


def crash(commands: int) -> bool:
    with running_server() as (server, clients):
        sending = [clients.submit(server.send, number) for number in range(commands)]
        sending[commands // 2].result()
        server.kill()
        unanswered = sum(not future.done() for future in sending)
        server.start()
        replies = [future.result() for future in sending]
        repeats = list(clients.map(server.send, range(commands)))
        filed = times_filed(server.vault)
        with closing(Workspace.open(server.vault, server.home)) as workspace:
            journalled = len(list(workspace.journal.newest_first()))
    # A second run would be answered "duplicate" and leave the note as it is, so the notes alone can't show one.
    faults = {
        "lost": sum(filed[number] == 0 for number in range(commands)),
        "doubled": sum(count > 1 for count in filed.values()),
        "not answered as saved": sum(reply["status"] != Status.SAVED for reply in replies),
        "answered differently when repeated": sum(one != other for one, other in zip(replies, repeats, strict=True)),
        "extra in the journal": journalled - commands,
    }
    print(f"{commands} commands from {CLIENTS} clients; killed with {unanswered} unanswered; {server.retries} retries")
    print(", ".join(f"{count} {fault}" for fault, count in faults.items()))
    return unanswered > 0 and not any(faults.values())


def seconds_for(work: Callable[[range], list[str]], numbers: range) -> float:
    started = time.perf_counter()
    if set(work(numbers)) != {Status.SAVED}:
        sys.exit(f"A command between {numbers[0]} and {numbers[-1]} wasn't saved, so the timing would mean nothing.")
    return time.perf_counter() - started


def rounds_of(commands: int) -> list[range]:
    return [range(start, start + ROUND) for start in range(0, max(commands, 10 * ROUND), ROUND)]


def statuses(server: Server, clients: ThreadPoolExecutor, numbers: range) -> list[str]:
    return [reply["status"] for reply in clients.map(server.send, numbers)]


def speed(commands: int) -> bool:
    rounds = rounds_of(commands)
    warm_up, compared, rest = rounds[0], rounds[1:9], rounds[9:]
    with (
        running_server() as (server, clients),
        tempfile.TemporaryDirectory() as folder,
        closing(Pipeline(Workspace.open(*make_vault(Path(folder))))) as pipeline,
    ):

        def directly(numbers: range) -> list[str]:
            return [pipeline.handle(Command(text=sentence(n), sender=Sender(role=Role.OWNER))).status for n in numbers]

        by_webhook = partial(statuses, server, clients)
        # They take turns, so that whatever else the machine is doing slows both alike.
        turns = [[seconds_for(way, numbers) for way in (directly, by_webhook)] for numbers in [warm_up, *compared]]
        own, webhook = (len(compared) * ROUND / sum(seconds) for seconds in zip(*turns[1:], strict=True))
        print(
            f"pipeline {own:.1f} commands/s, webhook {webhook:.1f}: {webhook / own:.2f} of the pipeline's", flush=True
        )
        is_flat = stays_flat(server, clients, rest, emptying=False)
    return webhook / own >= LEAST_THROUGHPUT_SHARE and is_flat


def steady(commands: int) -> bool:
    rounds = rounds_of(commands)
    with running_server() as (server, clients):
        for numbers in rounds[:9]:
            seconds_for(partial(statuses, server, clients), numbers)
        return stays_flat(server, clients, rounds[9:], emptying=True)


def stays_flat(server: Server, clients: ThreadPoolExecutor, rounds: list[range], *, emptying: bool) -> bool:
    readings = []
    for numbers in rounds:
        seconds_for(partial(statuses, server, clients), numbers)
        readings.append(now := server.memory())
        if numbers.stop % 1000 == 0:
            print(f"{now.resident:.1f} MB after {numbers.stop} commands, {now.heap:.1f} of it heap", flush=True)
            if emptying:
                empty_notes(server.vault)
    return all(max(series) - series[0] <= MOST_GROWTH_MB for series in zip(*readings, strict=True))


def main() -> None:
    tests = {"crash": (crash, 500), "speed": (speed, 10_000), "steady": (steady, 10_000)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("test", choices=tests)
    parser.add_argument("--commands", type=int, help="500 for crash and 10,000 for the others, by default")
    arguments = parser.parse_args()
    test, commands = tests[arguments.test]
    sys.exit(0 if test(arguments.commands or commands) else "A target was missed.")


if __name__ == "__main__":
    main()
