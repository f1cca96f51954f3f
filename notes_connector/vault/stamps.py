"""Tells whether a file changed, without reading it."""

import os
import time

Stamp = tuple[int, int]  # mtime_ns, size
Signature = tuple[int, int, int]  # and ctime_ns, which a sync tool can't set back

_SECOND = 1_000_000_000


def signature(status: os.stat_result) -> Signature:
    return status.st_mtime_ns, status.st_size, status.st_ctime_ns


def is_settled(seen: Signature) -> bool:
    """False while a second write could still land in the same tick of the file system's clock."""
    return abs(time.time_ns() - seen[2]) > tick(seen[0])


def tick(modified_ns: int) -> int:
    """How coarse the clock behind this time may be. FAT keeps times to two seconds."""
    return 2 * _SECOND if modified_ns % _SECOND == 0 else _SECOND // 40
