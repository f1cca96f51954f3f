"""Keeps a request open to a server that may be loading its model, since Ollama aborts a load that nobody waits for."""

import atexit
import json
import subprocess
import sys
import threading
from contextlib import suppress

LOAD_SECONDS = 300  # Ollama's own limit


class ModelLoad:
    """One request at a time may outlast its caller's deadline."""

    def __init__(self) -> None:
        self._taken = threading.Lock()
        self._waited_for: dict[str, str] = {}

    def begin(self, url: str, model: str, key: str) -> bool:
        if not self._taken.acquire(blocking=False):
            return False
        self._waited_for = {"url": url, "model": model, "key": key}
        atexit.register(self._hand_over)
        return True

    def end(self) -> None:
        atexit.unregister(self._hand_over)
        self._taken.release()

    def _hand_over(self) -> None:
        """`say` exits with its reply, so a process of its own waits instead. It sends nothing of the user's."""
        quiet = subprocess.DEVNULL
        with suppress(OSError):
            waiter = subprocess.Popen(
                [sys.executable, "-P", __file__],
                stdin=subprocess.PIPE,
                stdout=quiet,
                stderr=quiet,
                start_new_session=True,
            )
            with suppress(subprocess.TimeoutExpired):
                waiter.communicate(json.dumps(self._waited_for).encode(), timeout=0.2)


def _wait_for_one_token(url: str, model: str, key: str) -> None:
    import httpx

    body = {"model": model, "messages": [{"role": "user", "content": "Hello"}], "max_tokens": 1}
    httpx.post(f"{url}/chat/completions", json=body, headers={"Authorization": f"Bearer {key}"}, timeout=LOAD_SECONDS)


if __name__ == "__main__":
    _wait_for_one_token(**json.load(sys.stdin))
