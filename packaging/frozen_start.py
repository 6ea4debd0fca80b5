"""Runs in a frozen program, before main.py."""

import os
import sys

if sys.platform == "linux":
    # The loader has read its path by now. A viewer that Foldwise starts needs the system's own.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original
