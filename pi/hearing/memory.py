"""Keeps the peak of memory low, and gives what is freed back to the system."""

import ctypes
import threading

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h
LARGE_BLOCK, MOST_KEPT = 2 << 20, 16 << 20

# Held while a speech model runs. Each uses every core, so two at once would add their memory and gain no time.
ONE_MODEL_AT_A_TIME = threading.Lock()


def release_memory() -> None:
    """glibc keeps what each thread has freed, so the recogniser's peak and the voice's would otherwise add up."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def release_large_blocks_at_once() -> None:
    """Left to itself, glibc learns to put the voice's tensors on its heap, where the gaps double their cost."""
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(M_MMAP_THRESHOLD, LARGE_BLOCK)
        set_option(M_TRIM_THRESHOLD, MOST_KEPT)
