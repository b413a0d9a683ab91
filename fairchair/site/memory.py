"""Give the system back the memory that finished work has left behind."""

import ctypes
import gc
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

CHECK_SECONDS = 2
RESTING_SHARE = 0.1  # of a core
WORTHWHILE_SECONDS = 0.5  # of work
MOST_KEPT_BYTES = 44 * 2**20  # of which a worker takes half to start


def give_back() -> None:
    gc.collect()
    # glibc keeps freed memory until it is asked. Other allocators have no such call, and no need.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@contextmanager
def uncollected() -> Iterator[None]:
    """Put the collector off, which would take half a second over a large import's objects."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def give_back_at_rest(retire: Callable[[], None], long_rest: float) -> None:
    """From now on, give memory back whenever this process has worked and then come to rest.

    Python cannot return a block in which one object lives on. So a process that is still swollen
    after `long_rest` seconds is asked to `retire`, again and again, for a fresh one to replace it.
    """
    limit = _held() + MOST_KEPT_BYTES
    threading.Thread(target=_watch, args=[retire, long_rest, limit], daemon=True).start()


def _watch(retire: Callable[[], None], long_rest: float, limit: int) -> None:
    worked = rested = 0.0
    while True:
        before = time.process_time()
        time.sleep(CHECK_SECONDS)
        if (used := time.process_time() - before) > RESTING_SHARE * CHECK_SECONDS:
            worked, rested = worked + used, 0
            continue
        rested += CHECK_SECONDS
        if worked > WORTHWHILE_SECONDS:
            give_back()
            worked = 0
        if rested >= long_rest and _held() > limit:
            retire()


def _held() -> int:
    """Return how many bytes this process shares with no other, or 0 where that is not known.

    A fork comes to hold its own copy of each page that it touches, and so swells without growing.
    """
    if sys.platform != "linux":
        return 0
    sums = Path("/proc/self/smaps_rollup").read_text()
    return 1024 * int(sums.partition("Private_Dirty:")[2].split()[0])
