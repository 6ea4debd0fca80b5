"""A file's cells as a project file holds them, so that the file itself is never needed."""

from core import limits
from core.data import Integers
from core.reading.table import Column, Format, LeftOut, Table
from core.saving.archive import Packer, Unpacker
from core.saving.record import Node, Plain, unless_none


def write_format(format: Format) -> Plain:
    return {
        "separator": format.separator,
        "decimal": format.decimal,
        "encoding": format.encoding,
        "sheet": format.sheet,
        "header_line": format.header_row,
        "cell_range": format.cell_range,
    }


def read_format(node: Node) -> Format:
    return Format(
        separator=node["separator"].maybe(Node.text),
        decimal=node["decimal"].maybe(Node.text),
        encoding=node["encoding"].maybe(Node.text),
        sheet=node["sheet"].maybe(Node.text),
        header_row=node["header_line"].maybe(Node.whole),
        cell_range=node["cell_range"].maybe(Node.text),
    )


def write_left_out(left_out: LeftOut, file: Packer) -> Plain:
    return {"file": left_out.file, "reason": left_out.reason, "lines": file.array(left_out.lines)}


def read_left_out(node: Node, file: Unpacker) -> LeftOut:
    lines = file.array(node["lines"], "iu")
    return LeftOut(file=node["file"].text(), reason=node["reason"].text(), lines=lines)


def write_table(table: Table, file: Packer) -> Plain:
    lines = table.lines
    return {
        "name": table.name,
        "rows": table.rows,
        "lines": lines.start if isinstance(lines, range) else file.array(lines),
        "columns": [_write_column(column, file) for column in table.columns],
        "format": write_format(table.format),
        "sheets": list(table.sheets),
        "titles": list(table.titles),
        "subtitles": list(table.subtitles),
        "declared": dict(table.declared),
        "left_out": [write_left_out(entry, file) for entry in table.left_out],
        "notes": list(table.notes),
    }


def read_table(node: Node, file: Unpacker) -> Table:
    rows, columns = node["rows"].whole(), list(node["columns"])
    # A file of true classes can add a few columns to a table that is at the limit.
    node.require(1 <= len(columns) <= 2 * limits.COLUMNS, "has too few or too many columns")
    return Table(
        name=node["name"].text(),
        columns=tuple(_read_column(column, file, rows) for column in columns),
        lines=_read_lines(node["lines"], file, rows),
        format=read_format(node["format"]),
        sheets=node["sheets"].texts(),
        titles=node["titles"].texts(),
        subtitles=node["subtitles"].texts(),
        declared={name: says.text() for name, says in node["declared"].items()},
        left_out=tuple(read_left_out(entry, file) for entry in node["left_out"]),
        notes=node["notes"].texts(),
    )


def _read_lines(node: Node, file: Unpacker, rows: int) -> range | Integers:
    if isinstance(node.value, str):
        return file.array(node, "iu", (rows,))
    return range(node.whole(), node.whole() + rows)


def _write_column(column: Column, file: Packer) -> Plain:
    return {
        "name": column.name,
        "values": file.array(column.values),
        "texts": unless_none(file.texts, column.texts),
        "decimal": column.decimal,
        "named": bool(column.named),
    }


def _read_column(node: Node, file: Unpacker, rows: int) -> Column:
    texts = node["texts"].maybe(file.texts)
    if texts is None:
        values = file.array(node["values"], "iuf", (rows,))
    else:
        values = file.codes(node["values"], len(texts), rows)
    return Column(
        name=node["name"].text(),
        values=values,
        texts=texts,
        decimal=node["decimal"].text(),
        named=node["named"].flag(),
    )
