"""WEKA's ARFF and KEEL's .dat, turned into plain rows."""

import re
from collections.abc import Iterable, Iterator

from core.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.I)
_CELL = re.compile(rf"(?:^|[,\t]) *({_QUOTED}|[^,\t]*)")


def is_arff(lines: Iterable[str]) -> bool:
    statements = (line for line in map(str.strip, lines) if line and not line.startswith("%"))
    return next(statements, "").lower().startswith(("@relation", "@attribute"))


def _unquote(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", cell[1:-1])
    return cell


def _cells(line: str) -> list[str]:
    if not re.search(r"""['"\s]""", line):
        return line.split(",")
    return [_unquote(cell) for cell in _CELL.findall(line)]


def declarations(lines: Iterable[str], file: str) -> tuple[int, dict[str, str]]:
    """The line that starts the data, and what is declared of each column."""
    declared: dict[str, str] = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if attribute := _ATTRIBUTE.match(line):
            declared[_unquote(attribute[1])] = "nominal" if attribute[2][:1] == "{" else "other"
        elif output := re.match(r"@outputs?\s+(.+)", line, re.I):
            declared[_unquote(output[1])] = "class"
        elif line.lower().startswith("@data") and declared:
            return number, declared
    raise InputError("This ARFF file has no @attribute lines, or no @data line.", file=file)


def rows(lines: Iterable[str], file: str) -> Iterator[list[str]]:
    """A row for each line, so that line numbers hold. The names take the place of @data."""
    names: list[str] = []
    unstated: list[str] = []  # What a sparse row means by leaving a cell out.
    in_data = False
    for number, line in enumerate(map(str.strip, lines), 1):
        row: list[str] = []
        if in_data and line and not line.startswith("%"):
            row = _sparse(line, unstated) if line.startswith("{") else _cells(line)
            if len(row) != len(names):
                problem = f"This row does not have the {len(names)} values that are declared."
                raise InputError(problem, file=file, line=number)
        elif attribute := _ATTRIBUTE.match(line):
            names.append(_unquote(attribute[1]))
            nominal = attribute[2].startswith("{")
            unstated.append(_cells(attribute[2].strip("{} "))[0] if nominal else "0")
        elif line.lower().startswith("@data"):
            in_data, row = True, names
        yield row


def _sparse(line: str, unstated: list[str]) -> list[str]:
    row = list(unstated)
    for index, cell in re.findall(rf"(\d{{1,9}})\s+({_QUOTED}|[^,}}]*)", line):
        if int(index) >= len(row):
            return []
        row[int(index)] = _unquote(cell)
    return row
