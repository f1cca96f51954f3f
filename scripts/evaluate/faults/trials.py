"""Each trial abuses a bench in one way, audits it, and says what it did."""

import errno
import os
import random
import resource
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from notes_connector import Notes
from notes_connector.journal.database import Database
from notes_connector.vault.writer import renames
from scripts.evaluate.faults.bench import NOTES, Bench

_STEPS = ((Database, "transact"), (os, "fsync"), (renames, "_rename"), (Path, "unlink"))
_NO_SUCH_STEP = 3


def fail_at_each_step(bench: Bench) -> str:
    """Interrupt a move between two notes at each journal write, sync, rename and unlink in turn."""
    interruptions = 0
    for crash in (True, False):
        for step in count():
            add, move = next(plans for _ in count() if len(plans := bench.new_plans(1)) == 2)
            with Notes(bench.vault, home=bench.home) as notes:
                bench.take_replies(notes.apply(add).model_dump_json() + "\n")
            if (child := os.fork()) == 0:
                apply_with_a_fault(bench, move, step, crash)
            if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == _NO_SUCH_STEP:
                break
            interruptions += 1
            bench.check_untorn()
            with Notes(bench.vault, home=bench.home) as notes:
                notes.apply(bench.new_plans(1)[0])
            bench.audit()
    bench.recover()
    return f"{interruptions} interruptions"


def apply_with_a_fault(bench: Bench, plan: dict[str, Any], step: int, crash: bool) -> None:
    calls = count()

    def failing(real: Callable[..., Any], in_journal: bool) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            if next(calls) != step:
                return real(*arguments, **keywords)
            if crash:
                os._exit(9)
            return real(arguments[0], _no_space) if in_journal else _no_space()

        return call

    try:
        notes = Notes(bench.vault, home=bench.home)
        for owner, name in _STEPS:
            setattr(owner, name, failing(getattr(owner, name), owner is Database))
        notes.apply(plan)
    finally:
        os._exit(_NO_SUCH_STEP if next(calls) <= step else 0)


def _no_space(*_: object) -> None:
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def kill_at_random(bench: Bench, kills: int, chance: random.Random) -> str:
    for _ in range(kills):
        with bench.start_apply(100) as process:
            assert process.stdout
            # Most kills fall among the writes; the rest fall during start-up and recovery.
            first = process.stdout.readline() if chance.random() < 0.85 else ""
            time.sleep(chance.uniform(0, 0.04 if first else 0.6))
            process.kill()
            bench.take_replies(first + process.stdout.read())
        bench.check_untorn()
    bench.recover()
    bench.audit()
    return f"{len(bench.promised)} facts acknowledged"


def race_a_rival(bench: Bench, facts: int) -> str:
    """The rival takes no lock and saves in place, as Obsidian does."""
    stop = threading.Event()
    lines: list[str] = []

    def rival() -> None:
        # Bounded: once a note takes longer to edit than the gap between saves, we rightly never get a turn.
        while not stop.wait(0.05) and len(lines) < 5 * facts:
            lines.append(f"rival {len(lines)}")
            with (bench.vault / NOTES[len(lines) % 2]).open("a") as note:
                note.write(f"{lines[-1]}\n")

    thread = threading.Thread(target=rival)
    thread.start()
    processes = [bench.start_apply(facts), bench.start_apply(facts)]
    readers = [threading.Thread(target=lambda p: bench.take_replies(p.communicate()[0]), args=(p,)) for p in processes]
    for reader in readers:
        reader.start()
    for reader in readers:
        reader.join()
    stop.set()
    thread.join()
    bench.recover()
    if len(bench.promised) != 2 * facts:
        bench.faults.append(f"only {len(bench.promised)} of {2 * facts} facts were saved")
    bench.promised |= set(lines)
    bench.audit()
    return f"{2 * facts} facts against {len(lines)} rival saves"


def hit_a_size_limit(bench: Bench) -> str:
    """Writes fail part way, in the journal or the note, as on a full disk. This needs no root."""
    errors = 0
    for limit in (4_000, 100_000, 200_000):
        process = bench.start_apply(10, partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit)))
        errors += bench.take_replies(process.communicate()[0])["error"]
        bench.check_untorn()
    return _after_refusals(bench, errors)


def fill_the_disk(bench: Bench) -> str:
    mount = ["mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", str(bench.vault)]
    if subprocess.run(mount, capture_output=True, check=False).returncode:
        return "not run, since mounting a small disk needs root"
    try:
        bench.lay_notes()
        filler = bench.vault / "filler"
        with suppress(OSError):
            filler.write_bytes(bytes(1 << 20))
        errors = bench.take_replies(bench.start_apply(10).communicate()[0])["error"]
        bench.check_untorn()
        filler.unlink()
        return _after_refusals(bench, errors)
    finally:
        subprocess.run(["umount", "--lazy", str(bench.vault)], check=True)


def _after_refusals(bench: Bench, errors: int) -> str:
    if not errors:
        bench.faults.append("no write was refused, so the trial proved nothing")
    bench.recover()
    bench.audit()
    return f"{errors} refusals, {len(bench.promised)} facts filed in the end"
