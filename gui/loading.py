"""Imports the heavy libraries behind the first window."""

import gc
import threading
from collections.abc import Sequence
from importlib import import_module

# Two threads that import one package at once can each be handed half of it.
_importing = threading.RLock()
_loaded: set[str] = set()


def load(modules: Sequence[str]) -> None:
    with _importing:
        if _loaded.issuperset(modules):
            return
        for module in modules:
            import_module(module)
        _loaded.update(modules)
        # What has been imported stays for good, so no collection need stall on it again.
        gc.freeze()


def load_in_background(modules: Sequence[str]) -> None:
    threading.Thread(target=load, args=[modules], name="loading").start()


def under_way() -> bool:
    if free := _importing.acquire(blocking=False):
        _importing.release()
    return not free


def wait() -> None:
    """Returns once no import is under way."""
    with _importing:
        pass
