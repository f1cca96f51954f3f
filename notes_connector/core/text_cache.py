"""A cache for functions of a text, which anybody may make as long as they like."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from functools import _lru_cache_wrapper

T = TypeVar("T")

SHORT = 80
LONG_CHARACTERS = 500_000


def text_cache(entries: int) -> Callable[[Callable[[str], T]], _lru_cache_wrapper[T]]:
    """`lru_cache`, which counts only entries, but emptied whenever it has taken in LONG_CHARACTERS of long texts.

    The counting is done on a miss, so a hit stays in C.
    """

    def decorate(function: Callable[[str], T]) -> _lru_cache_wrapper[T]:
        taken_in = 0

        @lru_cache(maxsize=entries)
        @wraps(function)
        def cached(text: str) -> T:
            nonlocal taken_in
            if len(text) > SHORT:
                if taken_in + len(text) > LONG_CHARACTERS:
                    cached.cache_clear()
                    taken_in = 0
                taken_in += len(text)
            return function(text)

        return cached

    return decorate
