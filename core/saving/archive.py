"""The zip archive of a project file: one JSON document, and the arrays and texts that it names."""

import io
import json
import math
import zipfile
from collections.abc import Iterable, Sequence
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from core.data import Floats, Integers
from core.errors import Progress
from core.saving.record import Damaged, Node, Plain

DOCUMENT = "project.json"
# Work goes in pieces, so that it can be cancelled and never holds the interpreter for long.
_BLOCK_BYTES = 1 << 22
_TEXTS_A_LINE = 20_000
_MOST_INLINE_TEXTS = 1000

Array = NDArray[Any]


def _bytes_of(values: Array) -> Array:
    return values.reshape(-1).view(np.uint8)


def _identical(one: Array, other: Array) -> bool:
    """Bit for bit, so that NaN matches NaN and 0 does not match -0."""
    if one.dtype != other.dtype or one.shape != other.shape:
        return False
    bits = f"u{one.itemsize}"
    return one is other or np.array_equal(one.view(bits), other.view(bits))


def _json(value: object, indent: int | None = None) -> bytes:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent)
    # A file's name can hold half a character, which this turns into its JSON escape.
    return text.encode("utf-8", "backslashreplace")


class Packer:
    """Gives each array and each long list of texts a name, once however often it is used."""

    def __init__(self) -> None:
        self._arrays: dict[str, Array] = {}
        self._alike: dict[object, list[str]] = {}
        self._texts: dict[int, tuple[str, Sequence[str]]] = {}
        self._picks: set[tuple[str, str]] = set()
        self._spare_bytes = 0

    def array(self, values: Array) -> str:
        sample = values.flat[:: max(values.size // 64, 1)].tobytes()
        alike = self._alike.setdefault((values.dtype, values.shape, sample), [])
        for name in alike:
            if _identical(self._arrays[name], values):
                return name
        name = f"arrays/{len(self._arrays)}.npy"
        self._arrays[name] = values
        self._spare_bytes += values.nbytes
        alike.append(name)
        return name

    def picked(self, values: Array, columns: Iterable[Array], rows: Integers | None) -> str | Plain:
        """`values`, named as some rows of a column where they are just that."""
        if rows is None or len(rows) != len(values):
            return self.array(values)
        for column in columns:
            if _identical(column[rows[:64]], values[:64]) and _identical(column[rows], values):
                pick = (self.array(column), self.array(rows))
                if pick not in self._picks and values.nbytes <= self._spare_bytes:
                    self._picks.add(pick)
                    self._spare_bytes -= values.nbytes
                if pick in self._picks:
                    return {"array": pick[0], "rows": pick[1]}
        return self.array(values)

    def texts(self, texts: Sequence[str]) -> str | list[str]:
        if len(texts) <= _MOST_INLINE_TEXTS:
            return list(texts)
        return self._texts.setdefault(id(texts), (f"texts/{len(self._texts)}.jsonl", texts))[0]

    def write(self, stream: IO[bytes], document: Plain, progress: Progress) -> None:
        total = max(sum(values.nbytes for values in self._arrays.values()), 1)
        done = 0
        with zipfile.ZipFile(stream, "w") as archive:
            with archive.open(DOCUMENT, "w") as member:
                member.write(_json(document, indent=1))
            for name, values in self._arrays.items():
                values = np.ascontiguousarray(values, values.dtype.newbyteorder("<"))
                with archive.open(name, "w", force_zip64=True) as member:
                    npy.write_array_header_1_0(member, npy.header_data_from_array_1_0(values))
                    content = _bytes_of(values)
                    for start in range(0, len(content), _BLOCK_BYTES):
                        progress("Saving", done / total)
                        done += member.write(content[start : start + _BLOCK_BYTES].data)
            for name, texts in self._texts.values():
                with archive.open(name, "w", force_zip64=True) as member:
                    for start in range(0, len(texts), _TEXTS_A_LINE):
                        progress("Saving", None)
                        member.write(_json(list(texts[start : start + _TEXTS_A_LINE])) + b"\n")


class Unpacker:
    """Reads members when they are named. No size is believed that the file itself cannot hold."""

    def __init__(self, archive: zipfile.ZipFile, size: int, progress: Progress) -> None:
        self._archive, self._size, self._progress = archive, size, progress
        self._arrays: dict[object, Array] = {}
        self._texts: dict[str, list[str]] = {}
        self._claimed_bytes = self._read_bytes = self._picked_bytes = 0

    def _member(self, name: str) -> zipfile.ZipInfo:
        try:
            info = self._archive.getinfo(name)
        except KeyError:
            raise Damaged(f"{name} is missing") from None
        if info.compress_type != zipfile.ZIP_STORED:
            raise Damaged(f"{name} has been compressed")
        if not 0 <= info.header_offset < self._size:
            raise Damaged(f"{name} lies outside the file")
        self._claimed_bytes += max(info.file_size, info.compress_size)
        if self._claimed_bytes > self._size:
            raise Damaged("its parts claim to be larger than the file")
        return info

    def document(self) -> Node:
        return Node(json.loads(self._archive.read(self._member(DOCUMENT))))

    def _stored(self, name: str) -> Array:
        if name not in self._arrays:
            self._arrays[name] = self._read_array(self._member(name))
        return self._arrays[name]

    def _read_array(self, info: zipfile.ZipInfo) -> Array:
        with self._archive.open(info) as member:
            version = npy.read_magic(member)
            shape, by_columns, dtype = npy.read_array_header_1_0(member)
            plain = dtype.kind in "biuf" and dtype.itemsize <= 8
            if version != (1, 0) or by_columns or not plain or len(shape) not in (1, 2):
                raise Damaged(f"{info.filename} is not a plain array of numbers")
            if math.prod(shape) * dtype.itemsize != info.file_size - member.tell():
                raise Damaged(f"{info.filename} is not of the size that it claims")
            values = np.empty(shape, dtype)
            content = _bytes_of(values)
            for start in range(0, len(content), _BLOCK_BYTES):
                self._progress("Opening the project", self._read_bytes / self._size)
                block = np.frombuffer(member.read(_BLOCK_BYTES), np.uint8)
                content[start : start + _BLOCK_BYTES] = block
                self._read_bytes += len(block)
        return values

    def _picked(self, node: Node) -> Array:
        key = (node["array"].text(), node["rows"].text())
        if key not in self._arrays:
            column = self.array(node["array"], "biuf")
            rows = self.codes(node["rows"], len(column))
            self._picked_bytes += len(rows) * column.itemsize
            node.require(self._picked_bytes <= self._size, "asks for more than the file holds")
            self._arrays[key] = column[rows]
        return self._arrays[key]

    def array(self, node: Node, kinds: str, shape: tuple[int | None, ...] = (None,)) -> Array:
        """`kinds` are numpy's letters, and a None in `shape` is any length."""
        values = self._picked(node) if isinstance(node.value, dict) else self._stored(node.text())
        node.require(values.dtype.kind in kinds, "holds the wrong kind of numbers")
        fits = values.ndim == len(shape) and all(
            wanted in (None, found) for wanted, found in zip(shape, values.shape, strict=True)
        )
        node.require(fits, "is of the wrong size")
        return values

    def floats(self, node: Node, *shape: int) -> Floats:
        values = self.array(node, "f", shape)
        node.require(values.itemsize == 8, "holds the wrong kind of numbers")
        return values

    def codes(self, node: Node, below: int, length: int | None = None) -> Integers:
        """Places in something that is `below` long."""
        values = self.array(node, "iu", (length,))
        within = not len(values) or (values.min() >= 0 and values.max() < below)
        node.require(within, "points at something that is not there")
        return values

    def texts(self, node: Node) -> Sequence[str]:
        if not isinstance(node.value, str):
            return list(node.texts())
        if node.value not in self._texts:
            texts: list[str] = []
            with self._archive.open(self._member(node.value)) as member:
                for line in _lines(member):
                    self._progress("Opening the project", None)
                    block = json.loads(line)
                    node.require(
                        type(block) is list and set(map(type, block)) == {str}, "is not text"
                    )
                    texts += block
            self._texts[node.value] = texts
        return self._texts[node.value]


def _lines(member: IO[bytes]) -> Iterable[bytes]:
    # A member's own readline goes 512 bytes at a time.
    return io.BufferedReader(member, _BLOCK_BYTES)  # type: ignore[type-var]
