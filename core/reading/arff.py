"""WEKA's ARFF and KEEL's .dat, turned into plain rows."""

import re
from collections.abc import Iterable

from core.errors import InputError
from core.reading.containers import Text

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
    return [_unquote(cell) for cell in _CELL.findall(line)]


def arff_rows(text: Text, file: str) -> tuple[Text, int, dict[str, str]]:
    """The rows on their own lines, the line of their header, and what is declared of each column."""
    names: list[str] = []
    unstated: list[str] = []  # What a sparse row means by leaving a cell out.
    declared: dict[str, str] = {}
    rows: list[list[str]] = []
    header_row = 0
    with text.open() as lines:
        for number, line in enumerate(map(str.strip, lines), 1):
            row: list[str] = []
            if not line or line.startswith("%"):
                pass
            elif header_row:
                row = _sparse(line, unstated) if line.startswith("{") else _cells(line)
                if len(row) != len(names):
                    problem = f"This row does not have the {len(names)} values that are declared."
                    raise InputError(problem, file=file, line=number)
            elif attribute := _ATTRIBUTE.match(line):
                names.append(_unquote(attribute[1]))
                nominal = attribute[2].startswith("{")
                declared[names[-1]] = "nominal" if nominal else "other"
                unstated.append(_cells(attribute[2].strip("{} "))[0] if nominal else "0")
            elif output := re.match(r"@outputs?\s+(.+)", line, re.I):
                declared[_unquote(output[1])] = "class"
            elif line.lower().startswith("@data"):
                header_row, row = number, names
            rows.append(row)
    if not header_row or not names:
        raise InputError("This ARFF file has no @attribute lines, or no @data line.", file=file)
    return Text.of_rows(rows), header_row, declared


def _sparse(line: str, unstated: list[str]) -> list[str]:
    row = list(unstated)
    for index, cell in re.findall(rf"(\d{{1,9}})\s+({_QUOTED}|[^,}}]*)", line):
        if int(index) >= len(row):
            return []
        row[int(index)] = _unquote(cell)
    return row
