"""What every release file says about Foldwise."""

import runpy
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
VERSION: str = runpy.run_path(str(ROOT / "core" / "__init__.py"))["__version__"]
# Beside the executables. An uninstaller removes it whole, so no other program may share its name.
FILES_FOLDER = "foldwise-files"
