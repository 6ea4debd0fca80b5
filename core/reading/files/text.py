"""Gets at the text in a file, in a gzip of one, or in cells that are already apart."""

import codecs
import csv
import gzip
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any, cast

import chardet
from chardet import EncodingEra

from core import limits
from core.errors import InputError, Progress
from core.text import quoted

_UTF8 = "utf-8-sig"
_GZIP = b"\x1f\x8b"
# Thai's are left out, since a few accented Latin letters pass for them.
_LIKELY_ENCODINGS: dict[str, Any] = {
    "encoding_era": EncodingEra.MODERN_WEB,
    "exclude_encodings": ["cp874", "tis-620"],
}
_DETECTION_BYTES = 200_000
_GZIP_PROBE_BYTES = 4 << 20
_MOST_LINES_IN_A_CELL = 1000
_ROWS_AT_A_TIME = 5000


@dataclass(frozen=True)
class Text:
    """Text that can be read from its start again and again.

    Its bytes are `plain` if they are UTF-8 with line feeds. `path` is a file of just those bytes.
    """

    open_bytes: Callable[[], IO[bytes]]
    size: int
    plain: bool = True
    codec: str = _UTF8
    encoding: str | None = None
    path: Path | None = None

    @staticmethod
    def of(text: str) -> "Text":
        content = text.encode(errors="replace")
        return Text(lambda: io.BytesIO(content), len(content), plain="\r" not in text)

    @staticmethod
    def of_rows(rows: Iterable[Sequence[str]], progress: Progress) -> "Text":
        """Cells that are already apart, as tab-separated text with one row a line."""
        parts = []
        remaining = iter(rows)
        while some := list(islice(remaining, _ROWS_AT_A_TIME)):
            buffer = io.StringIO()
            csv.writer(buffer, delimiter="\t", lineterminator="\n").writerows(some)
            parts.append(buffer.getvalue().encode())
            progress("Reading", None)
        content = b"".join(parts)
        return Text(lambda: io.BytesIO(content), len(content))

    def open(self) -> IO[str]:
        return io.TextIOWrapper(self.open_bytes(), self.codec)

    def lines(self) -> Iterator[str]:
        with self.open() as stream:
            yield from stream

    def blocks(self, first_line: int, size: int) -> Iterator[bytes]:
        """Whole lines in UTF-8, about `size` bytes at a time, or all at once for -1."""
        with self.open_bytes() if self.plain else self.open() as stream:
            for _ in range(first_line - 1):
                stream.readline()
            while start := _utf8(stream.read(size)):
                parts = [start.removeprefix(codecs.BOM_UTF8), _utf8(stream.readline())]
                quotes = sum(part.count(b'"') for part in parts if b'"' in part)
                # A quoted cell can run over several lines.
                while quotes % 2 and len(parts) < _MOST_LINES_IN_A_CELL:
                    parts.append(_utf8(stream.readline()))
                    quotes += parts[-1].count(b'"')
                yield b"".join(parts)


def _utf8(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def open_text(path: Path, encoding: str | None, progress: Progress) -> Text:
    with path.open("rb") as raw:
        packed = raw.read(2) == _GZIP

    def open_bytes() -> IO[bytes]:
        return cast("IO[bytes]", gzip.open(path)) if packed else path.open("rb")

    size = _unpacked_size(path, progress) if packed else path.stat().st_size
    with open_bytes() as file:
        head = file.read(_DETECTION_BYTES)
    found = encoding or chardet.detect(head, **_LIKELY_ENCODINGS)["encoding"]
    if found is None:
        problem = "This is a binary file, not a table. Save it as CSV or as a workbook."
        raise InputError(problem, file=path.name)
    try:
        "".encode(found)
    except LookupError:
        problem = f"{quoted(found)} is not an encoding. Try utf-8, utf-16 or windows-1252."
        raise InputError(problem, flag="--encoding NAME") from None
    # ASCII is a part of UTF-8, and a byte-order mark is no part of the text.
    if codecs.lookup(found).name not in ("ascii", "utf-8", _UTF8):
        return Text(open_bytes, size, plain=False, codec=found, encoding=found.lower())
    plain = not re.search(rb"\r[^\n]", head)
    own_file = path if plain and not packed else None
    return Text(open_bytes, size, plain, encoding="utf-8", path=own_file)


def _unpacked_size(path: Path, progress: Progress) -> int:
    """A gzip's trailer has its size less any multiple of 4 GB, or only that of its last member.

    So it is unpacked until the trailer agrees with its ratio so far, or the limit is passed.
    """
    packed = path.stat().st_size
    with path.open("rb") as raw:
        raw.seek(max(packed - 4, 0))
        recorded = int.from_bytes(raw.read(), "little")
        raw.seek(0)
        size = 0
        with gzip.open(raw) as file:
            while block := file.read(_GZIP_PROBE_BYTES):
                size += len(block)
                limits.check_size(size, path.name)
                estimate = size * packed // raw.tell()
                if abs(estimate - recorded) < recorded // 4 and estimate <= limits.FILE_BYTES:
                    return recorded
                progress("Unpacking", None)
    return size
