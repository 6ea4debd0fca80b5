"""Checks what a frozen folder needs from the system: python packaging/binaries.py FOLDER"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

OLDEST_GLIBC = "2.30"
PART_OF_GLIBC = re.compile(r"ld-linux|lib(c|m|dl|pthread|rt|util|resolv)\.so")
PART_OF_WINDOWS = re.compile(
    r"""api-ms-win-.* | (advapi32 | authz | bcrypt | bcryptprimitives | comctl32 | comdlg32
    | crypt32 | d2d1 | d3d9 | d3d11 | d3d12 | dwmapi | dwrite | dxgi | gdi32 | imagehlp | imm32
    | iphlpapi | kernel32 | mpr | msvcrt | netapi32 | ntdll | ole32 | oleaut32 | propsys | rpcrt4
    | setupapi | shell32 | shlwapi | uiautomationcore | user32 | userenv | uxtheme | version
    | winmm | ws2_32 | wtsapi32)\.dll""",
    re.VERBOSE,
)


def _headers(folder: Path) -> Iterator[tuple[Path, str]]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                is_binary = file.read(4).startswith((b"\x7fELF", b"MZ"))
            if is_binary:
                yield path, subprocess.check_output(["objdump", "-p", path], text=True)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def glibc_needed(folder: Path) -> str:
    headers = "".join(header for _, header in _headers(folder))
    return max(re.findall(r"GLIBC_([\d.]+)", headers), key=_numbers, default="0")


def problems(folder: Path) -> Iterator[str]:
    """A test system may have a library that a user's lacks, as Wine has the C++ runtime."""
    present = {path.name.lower() for path in folder.rglob("*") if path.exists()}
    for path, header in _headers(folder):
        for name in re.findall(r"(?:DLL Name:|NEEDED)\s+(\S+)", header):
            is_given = PART_OF_GLIBC.match(name) or PART_OF_WINDOWS.fullmatch(name.lower())
            if not is_given and name.lower() not in present:
                yield f"{path.relative_to(folder)} needs {name}, which is not in the folder."
    glibc = glibc_needed(folder)
    if _numbers(glibc) > _numbers(OLDEST_GLIBC):
        yield f"The folder needs glibc {glibc}, but must run on {OLDEST_GLIBC}."


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]))) or 0)
