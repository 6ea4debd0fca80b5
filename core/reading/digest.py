"""A file's SHA-256, which only a project file or a report needs.

Hashing takes half as long as parsing, and copying a sixth. So a copy of the bytes waits in memory
until the hash is asked for, whatever becomes of the file.
"""

import hashlib
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Lock
from weakref import WeakKeyDictionary

import numpy as np

# For all the waiting copies together. A file that does not fit is hashed while it is parsed.
WAITING_BYTES = 256 << 20
# Large, since each block waits its turn for the interpreter.
_BLOCK_BYTES = 16 << 20


class Digest:
    def __init__(self, sha256: str = "") -> None:
        self._sha256 = sha256
        self._hashing = Lock()

    @property
    def sha256(self) -> str:
        """Not for the UI thread: the first call can take a fifth of a second."""
        self.finish()
        return self._sha256

    def finish(self) -> None:
        with self._hashing:
            if (copy := _copies.get(self)) is not None:
                self._sha256 = hashlib.sha256(copy).hexdigest()
                with _counting:
                    del _copies[self]


_copies: WeakKeyDictionary[Digest, memoryview] = WeakKeyDictionary()
_counting = Lock()


@contextmanager
def taking_digest(path: Path) -> Iterator[Future[Digest]]:
    """Takes it on another thread, and gives up if the block is left before it is done."""
    given_up = Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(lambda: _copied(path) or _hashed(path, given_up))
        finally:
            given_up.set()


def _copied(path: Path) -> Digest | None:
    digest, size = Digest(), path.stat().st_size
    with _counting:
        if size + sum(map(len, _copies.values())) > WAITING_BYTES:
            return None
        # numpy asks for large pages, which are quicker to fill than those of bytes.
        copy = _copies[digest] = np.empty(size, np.uint8).data
    with path.open("rb") as file:
        file.readinto(copy)
    return digest


def _hashed(path: Path, given_up: Event) -> Digest:
    sha256, block = hashlib.sha256(), np.empty(_BLOCK_BYTES, np.uint8).data
    with path.open("rb") as file:
        while not given_up.is_set() and (size := file.readinto(block)):
            sha256.update(block[:size])
    return Digest(sha256.hexdigest())
