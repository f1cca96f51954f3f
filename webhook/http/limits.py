"""How much one sender may send."""

import math
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable

from werkzeug.exceptions import TooManyRequests

LARGEST_BODY = 64 * 1024
WINDOW_SECONDS = 60


class RateLimit:
    """Counts only senders who have proved who they are, so strangers use up nobody's share and no memory."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute = per_minute
        self._clock = clock
        self._recent: defaultdict[str, deque[float]] = defaultdict(deque)
        self._lock = threading.Lock()

    def admit(self, sender: str) -> None:
        with self._lock:
            now = self._clock()
            if sender not in self._recent:
                self._forget_idle(now)
            recent = self._recent[sender]
            while recent and recent[0] <= now - WINDOW_SECONDS:
                recent.popleft()
            if len(recent) >= self._per_minute:
                wait = math.ceil(recent[0] + WINDOW_SECONDS - now)
                cause = f"That is more than {self._per_minute} requests in a minute."
                raise TooManyRequests(f"{cause} Try again in {wait} s.", retry_after=wait)
            recent.append(now)

    def _forget_idle(self, now: float) -> None:
        """Each sign-in to the page and each follower of a meeting is a new sender."""
        for sender, recent in list(self._recent.items()):
            if not recent or recent[-1] <= now - WINDOW_SECONDS:
                del self._recent[sender]
