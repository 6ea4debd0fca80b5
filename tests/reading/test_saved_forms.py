"""One sample of each kind gives the same reading however it is saved."""

import csv
import gzip
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core.errors import InputError
from core.reading.choices import Kind
from core.reading.importer import file_source, reloaded
from core.reading.table import Format
from tests.reading.samples import (
    BMI,
    DATASETS,
    FOLD,
    GOOD,
    SAID,
    TRUTH,
    VALUES,
    read,
    score_of,
    settled,
    source,
    truth_of,
    write_ods,
    write_xlsx,
)

ENGLISH, PORTUGUESE, HEBREW = ("ill", "well"), ("infecção", "saudável"), ("חולה", "בריא")


def sample(kind, labels):
    first, second = labels
    actual, said = ([first if code else second for code in own[:40]] for own in (TRUTH, SAID))
    columns = {
        Kind.PREDICTIONS: {"fold": FOLD, "actual": actual, "predicted": said, "score": GOOD},
        Kind.RESULTS: {"dataset": DATASETS, first: VALUES[:, 0], second: VALUES[:, 1]},
        Kind.MATRIX: {"actual": labels, first: [50, 5], second: [10, 35]},
        Kind.COSTS: {"cost": labels, first: [0, 0.25], second: [5.5, 0]},
        Kind.DATASET: {"bmi": BMI, "guess": said, "class": actual},
        Kind.SCORES: {"score": GOOD[:40]},
    }[kind]
    cells = [np.asarray(column).tolist() for column in columns.values()]
    return [list(columns), *map(list, zip(*cells, strict=False))]


def text(rows, separator=",", decimal=".", end="\n", **options):
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator, lineterminator=end, **options)
    for row in rows:
        writer.writerow(c if isinstance(c, str) else str(c).replace(".", decimal) for c in row)
    return buffer.getvalue()


def each_cell(rows, change):
    return [[change(cell) for cell in row] for row in rows]


def aligned(rows):
    return "".join("".join(f"{cell!s:>12}" for cell in row) + "\n" for row in rows)


TEXT_FORMS = {
    "tabs": lambda rows: text(rows, "\t"),
    "semicolons": lambda rows: text(rows, ";"),
    "bars": lambda rows: text(rows, "|"),
    "spaces": lambda rows: text(rows, " "),
    "aligned": aligned,
    "semicolons and decimal commas": lambda rows: text(rows, ";", ","),
    "tabs and decimal commas": lambda rows: text(rows, "\t", ","),
    "quoted decimal commas": lambda rows: text(rows, ",", ","),
    "all quoted": lambda rows: text(rows, quoting=csv.QUOTE_ALL),
    "Windows line ends": lambda rows: text(rows, end="\r\n"),
    "doubled line ends": lambda rows: text(rows, end="\r\r\n"),
    "old Mac line ends": lambda rows: text(rows, end="\r"),
    "no last line end": lambda rows: text(rows).rstrip(),
    "a title": lambda rows: text([["My study, part 2"], [], *rows]),
    "details above": lambda rows: text([["Made by", "script"], ["Seed", 1], [], *rows]),
    "a separator line": lambda rows: "sep=;\n" + text(rows, ";", ","),
    "empty rows": lambda rows: text([[], *rows[:2], [], [""] * len(rows[0]), *rows[2:], [], []]),
    "empty columns": lambda rows: text([["", *row, ""] for row in rows]),
    "capitals": lambda rows: text(rows).upper(),
    "stray spaces": lambda rows: text(each_cell(rows, lambda cell: f" {cell} ")),
    "1.0 for 1": lambda rows: text(each_cell(rows, lambda c: c if isinstance(c, str) else 1.0 * c)),
    "a remark below": lambda rows: text([*rows, [], ["Source: our own runs"]]),
}
ENCODINGS = [
    *((labels, name) for labels in (PORTUGUESE, HEBREW) for name in ("utf-8-sig", "utf-16")),
    (PORTUGUESE, "utf-8"),
    (HEBREW, "utf-8"),
    (PORTUGUESE, "windows-1252"),
    (HEBREW, "windows-1255"),
]
KINDS = [kind for kind in Kind if kind is not Kind.TRUTH]


def contents(kind, given):
    """All that a reading holds, less the case of its names."""
    table = source(given)
    if kind is Kind.SCORES:
        return score_of(settled(table, "0.5\n0.25\n", positive="table2"), 0, "table2").tolist()
    reading = settled(
        replace(table, kind=kind if kind is Kind.DATASET else None), higher_is_better=True
    )
    assert reading.plans[0].kind is kind
    if found := reading.predictions:
        names = [*found.classes, *found.folds.names, reading.positive]
        [model] = found.models
        numbers = [found.truth, found.folds.codes, model.predicted, *model.scores.values()]
    elif found := reading.results:
        names, numbers = [*found.blocks, *found.models, found.design], found.values
    elif found := reading.dataset:
        names = [*found.classes, *found.features[1].levels]
        numbers = [found.truth, *(feature.values for feature in found.features)]
    elif found := reading.costs:
        names, numbers = found.labels, found.values
    else:
        [found] = reading.matrices.values()
        names, numbers = found.labels, found.counts
    return [name.casefold() for name in names], np.array(numbers).tolist()


@pytest.mark.parametrize("form", TEXT_FORMS)
@pytest.mark.parametrize("kind", KINDS)
def test_forms_of_text(tmp_path, kind, form):
    rows, path = sample(kind, ENGLISH), tmp_path / "saved.csv"
    path.write_bytes(TEXT_FORMS[form](rows).encode())
    clean = contents(kind, text(rows))
    assert contents(kind, path) == clean
    assert contents(kind, TEXT_FORMS[form](rows)) == clean


@pytest.mark.parametrize(("labels", "encoding"), ENCODINGS)
@pytest.mark.parametrize("kind", KINDS)
def test_encodings(tmp_path, kind, labels, encoding):
    rows, path = sample(kind, labels), tmp_path / "saved.csv"
    path.write_bytes(text(rows, ";", ",", "\r\n").encode(encoding))
    assert contents(kind, path) == contents(kind, text(rows))


@pytest.mark.parametrize("kind", KINDS)
def test_containers(tmp_path, kind):
    rows = sample(kind, PORTUGUESE)
    packed = tmp_path / "saved.csv.gz"
    packed.write_bytes(gzip.compress(text(rows).encode()))
    as_text = each_cell(rows, lambda c: c if isinstance(c, str) else str(c).replace(".", ","))
    paths = [
        packed,
        write_xlsx(tmp_path / "plain.xlsx", {"Data": rows, "Empty": []}),
        write_xlsx(tmp_path / "moved.xlsx", {"Data": [["A title"], [], *rows]}, top=3, left=2),
        write_xlsx(tmp_path / "text.xlsx", {"Data": as_text}),
        write_ods(tmp_path / "plain.ods", rows),
    ]
    for path in paths:
        assert contents(kind, path) == contents(kind, text(rows)), path.name


def test_an_old_excel_workbook():
    """old_excel.xls is four made-up rows, written with xlwt."""
    reading = settled(Path(__file__).with_name("old_excel.xls"))
    assert truth_of(reading).tolist() == ["não", "sim", "não", "sim"]
    assert score_of(reading, 0, "sim").tolist() == [0.25, 0.9, 0.5, 0.4]


def test_a_workbook_of_several_tables_asks_which(tmp_path):
    sheets = {"Scores": sample(Kind.PREDICTIONS, ENGLISH), "Counts": sample(Kind.MATRIX, ENGLISH)}
    path = write_xlsx(tmp_path / "both.xlsx", sheets)
    assert '"Scores" or "Counts"' in read(path).question.text
    assert settled(file_source(path, Format(sheet="Counts"))).matrices
    with pytest.raises(InputError, match="There is Scores and Counts"):
        file_source(path, Format(sheet="Other"))


def test_lines_and_ranges_in_a_workbook_are_those_on_screen(tmp_path):
    rows = [["y", "p", "", "note"], [1, 0.5, "", "x"], [0, 0.25, "", "y"], [1, "oops"]]
    path = write_xlsx(tmp_path / "moved.xlsx", {"Data": rows}, top=3, left=2)
    assert 'line 7, column "p"' in str(read(path).error)
    reading = settled(file_source(path, Format(cell_range="C4:D6")))
    assert score_of(reading, 0, "1").tolist() == [0.5, 0.25]


def test_the_detected_format_is_told_and_can_be_changed(tmp_path):
    path = tmp_path / "saved.csv"
    path.write_bytes("A title\ny;p\n1;1,250\n0;2,500\n".encode("utf-16"))
    first = file_source(path)
    assert first.table.format == Format(";", ",", "utf-16", header_row=2)
    assert first.table.columns[1].numbers.tolist() == [1.25, 2.5]
    assert reloaded(first, Format(decimal=".")).table.columns[1].numbers.tolist() == [1250, 2500]
    assert reloaded(first, Format(header_row=3)).table.rows == 1
    assert len(reloaded(first, Format(separator="\t")).table.columns) == 1


def test_files_that_are_joined_end_to_end_lose_their_second_header():
    rows = sample(Kind.PREDICTIONS, ENGLISH)
    reading = settled(text(rows * 2))
    assert score_of(reading, 0, "ill").tolist() == GOOD[:40].tolist() * 2
    assert "repeating the header (line 42)" in reading.all_notes[0]
