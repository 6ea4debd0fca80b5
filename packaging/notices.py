"""Gathers the licence text of everything in the frozen folder, for the About dialog."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from contents import Entry

# The name of a work, and the files that hold its licence.
Notice = tuple[str, list[Path]]

LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
PREFIX = Path(sys.base_prefix)


def write(folder: Path, bundled: list[Entry]) -> list[Entry]:
    sources = {Path(source).resolve() for _, source, _ in bundled}
    found = [_python(), *_from_wheels(sources), *_from_conda(sources), *_from_debian(sources)]
    folder.mkdir(parents=True, exist_ok=True)
    entries = []
    for name, files in dict(found).items():
        texts = [file.read_text(encoding="utf-8", errors="replace") for file in files]
        if not texts:
            raise SystemExit(f"{name} is bundled, but no text of its licence was found.")
        notice = folder / f"{name}.txt"
        notice.write_text("\n\n".join(dict.fromkeys(texts)), encoding="utf-8")
        entries.append((f"resources/licences/{notice.name}", str(notice), "DATA"))
    return entries


def _python() -> Notice:
    folders = [PREFIX, Path(sysconfig.get_path("stdlib"))]
    return "Python", [file for folder in folders for file in folder.glob("LICENSE*.txt")]


def _from_wheels(sources: set[Path]) -> Iterator[Notice]:
    for wheel in metadata.distributions():
        files = [Path(str(file.locate())).resolve() for file in wheel.files or []]
        # Qt's wheels carry no text. Theirs is always in resources/licences.
        if sources.isdisjoint(files) or wheel.name.lower().startswith(("pyside6", "shiboken6")):
            continue
        licences = [file for file in files if _is_licence(file)]
        yield f"{wheel.name} {wheel.version}", licences


def _is_licence(file: Path) -> bool:
    named = file.parent.name.lower() == "licenses" or LICENCE_NAME.search(file.name)
    return bool(named) and file.suffix not in (".py", ".pyc")


def _from_conda(sources: set[Path]) -> Iterator[Notice]:
    """roots.sh puts each package's texts in the Python's folder. Others are in conda's cache."""
    for record in sorted(PREFIX.glob("conda-meta/*.json")):
        package = json.loads(record.read_text(encoding="utf-8"))
        files = [(PREFIX / file).resolve() for file in package["files"]]
        if package["name"] in ("python", "libpython") or sources.isdisjoint(files):
            continue
        folder = PREFIX / "licences" / record.stem
        if not folder.is_dir():
            folder = Path(package["extracted_package_dir"], "info", "licenses")
        texts = [file for file in sorted(folder.rglob("*")) if file.is_file()]
        texts = [file for file in texts if file.suffix.lower() not in (".docx", ".rtf")]
        yield f"{package['name']} {package['version']}", texts


def _from_debian(sources: set[Path]) -> Iterator[Notice]:
    if not shutil.which("dpkg-query"):
        return
    system = [path for path in sources if re.match(r"(/usr)?/lib/[^/]+-linux-gnu/", str(path))]
    # The pattern finds a file under /lib and under /usr/lib alike.
    patterns = [f"*/{path.parent.name}/{path.name}" for path in system]
    search = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    for package in sorted({line.partition(":")[0] for line in search.stdout.splitlines()}):
        notice = Path("/usr/share/doc", package, "copyright")
        cited = re.findall(r"/usr/share/common-licenses/[\w.+-]*\w", notice.read_text("utf-8"))
        yield package, [notice, *(Path(name) for name in cited if Path(name).is_file())]
