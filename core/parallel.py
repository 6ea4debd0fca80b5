"""Work on several cores. numpy lets go of the interpreter while it sorts and counts."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")
CORES = min(os.cpu_count() or 1, 8)


def in_parallel(work: Callable[[A], B], items: Sequence[A], worthwhile: bool = True) -> list[B]:
    if not worthwhile or len(items) < 2 or CORES < 2:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(min(CORES, len(items)))
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)
