"""Bad input is refused with its cause and its place, and input past a limit at once."""

import gzip
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from core import limits
from tests.reading.samples import GOOD, TRUTH, csv, settled, write_xlsx
from tests.support import ROOT, foldwise

LONG = csv({"y": TRUTH, "p": GOOD}) + "1,0.5\n0,0.25\n" * 400
BAD = {
    "empty": (b"", "bad.csv: The file is empty"),
    "blank": (b" \n\n", "bad.csv: The file is empty"),
    "binary": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "bad.csv: This is a binary file"),
    "zeros at the end": (LONG.encode() * 40 + bytes(99), "bad.csv: The file is damaged"),
    "JSON": ('[{"y": 1, "p": 0.3}]', "bad.csv: This is JSON"),
    "header only": ("y_true,score\n", "a header but no rows"),
    "cut gzip": (gzip.compress(LONG.encode())[:-20], "bad.csv: The file is damaged or cut short"),
    "cut workbook": (b"PK\x03\x04 and no more", "bad.csv: This is not a workbook"),
    "two encodings": (LONG.encode() * 40 + b"\xe9,0.5\n", "--encoding NAME"),
    "one class": ("y_true,p\n1,0.2\n1,0.3\n", 'column "y_true": Every row is of one class, "1"'),
    "text among scores": ("y,p\n1,0.2\n0,high\n1,0.4\n", 'line 3, column "p": "high" is not a'),
    "text far down": (LONG + "1,high\n0,0.1\n", 'line 1002, column "p": "high" is not a number'),
    "a faulty first row": ("y,p\n1,about 0.2\n0,0.3\n1,0.4\n", 'line 2, column "p"'),
    "after a cell of two lines": ('t,y,p\n"a\nb",1,0.2\nc,0,x\nd,0,0.1\n', 'line 4, column "p"'),
    "infinite": ("y,p\n1,0.2\n0,inf\n1,0.4\n", 'line 3, column "p": "inf" is not a finite number'),
    "bracketed": ("y,p\n1,(0.2)\n0,0.3\n1,(0.4)\n0,1.5\n", 'line 2, column "p": "(0.2)" is not a'),
    "some percent signs": ("y,p\n1,20%\n0,30\n1,40%\n", 'line 3, column "p": 30 has no % sign'),
    "thousands or decimals": ('y,score\n1,"1,234"\n0,"2,500"\n', "--decimal MARK"),
    "unquoted decimal commas": ("y,p\n1,0,9\n0,0,25\n1,0,5\n", "line 2: This row has 3 cells"),
    "a long row far down": (LONG + "1,0,5\n", "line 1002: This row has 3 cells"),
    "an open quote far down": (LONG + '1,"0.5\n0,0.1\n', "line 1002: A quotation mark is opened"),
    "continuous truth": (csv({"y_true": GOOD, "y_pred": GOOD}), "continuous numbers"),
    "no truth": ("id,prediction\na,x\nb,y\nc,x\n", "No column holds the true classes"),
    "other classes": ("actual,predicted\na,x\nb,y\na,x\n", 'column "predicted": Its values'),
    "one list": ("0.1\n0.25\n0.7\n", "scores but no true classes"),
}
BAD_MATRICES = {
    ",a,b\na,5,-1\nb,2,3\n": 'line 2, column "b": -1 is negative',
    ",a,b\na,5,1\nb,2.5,3\n": 'line 3, column "a": 2.5 is not a whole number',
    ",a,b\na,5,\nb,2,3\n": 'line 2, column "b": The cell is empty',
    ",a,b\na,0,0\nb,0,0\n": "Every count is 0",
    ",a,b,c\na,5,1,1\nb,2,3,1\nd,1,1,1\n": "do not name the same classes",
    "1,2,3\n4,5,6\n": "2 rows and 3 columns",
}


def refusal(command, path, content=None, *flags):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    finished = foldwise(command, path, *flags)
    assert (finished.status, finished.output) == (2, "")
    assert finished.errors.count("\n") == 1
    return finished.errors


@pytest.mark.parametrize("fault", BAD)
def test_bad_predictions(tmp_path, fault):
    content, message = BAD[fault]
    assert message in refusal("evaluate", tmp_path / "bad.csv", content)


@pytest.mark.parametrize("content", BAD_MATRICES)
def test_bad_matrices(tmp_path, content):
    assert BAD_MATRICES[content] in refusal("matrix", tmp_path / "bad.csv", content)


def test_a_short_row_of_an_arff_file(tmp_path):
    content = "@relation x\n@attribute a real\n@attribute c {p,n}\n@data\n1,p\n2\n"
    assert "line 6: This row does not have the 2" in refusal("evaluate", tmp_path / "a", content)


@pytest.mark.skipif(sys.platform == "win32", reason="Named pipes are made another way there.")
def test_a_pipe_is_refused_since_it_cannot_be_read_twice(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "This is a pipe" in refusal("evaluate", tmp_path / "pipe")


def test_what_is_no_file(tmp_path):
    assert "There is no such file" in refusal("evaluate", tmp_path / "absent.csv")
    assert "This is a folder" in refusal("evaluate", tmp_path)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--encoding klingon", '"klingon" is not an encoding'),
        ("--header-row 9999", "There is no line 9999"),
        ("--range B2", "not a cell range"),
        ("--positive 7", "The classes are 0 and 1"),
        ("--lower-is-positive q", '"q" is not a score'),
        ("--truth p", "continuous numbers"),
    ],
)
def test_bad_choices(tmp_path, flags, message):
    assert message in refusal("evaluate", tmp_path / "a.csv", LONG, *flags.split())


def test_a_gzip_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 300_000)
    content = gzip.compress(LONG.encode() * 50)
    assert "once unpacked" in refusal("evaluate", tmp_path / "a.gz", content)


def test_a_gzip_is_not_judged_by_a_start_that_packs_well(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 12 << 20)
    noise = np.random.default_rng(0).bytes(3 << 20).hex()
    content = "y,p,note\n" + f"1,0.5,{'a' * 999}\n0,0.25,{'b' * 999}\n" * 2500
    content += "".join(f"1,0.75,{noise[at : at + 999]}\n" for at in range(0, len(noise), 999))
    (tmp_path / "a.gz").write_bytes(gzip.compress(content.encode(), 1))
    assert settled(tmp_path / "a.gz").predictions.rows == content.count("\n") - 1


def past_the_limits(folder):
    """Files, each with the limit that its refusal names."""

    def table(name, header, rows):
        (folder / name).write_text("\n".join([header, *rows]))
        return folder / name

    def wide(name, columns):
        header = "y_true," + ",".join(f"m{n}_score" for n in range(columns))
        return table(name, header, [f"{n % 2}" + f",0.{n + 1}" * columns for n in range(4)])

    with (folder / "huge").open("wb") as huge:
        huge.truncate(limits.FILE_BYTES + 1)
    stray = write_xlsx(
        folder / "stray", {"Data": [["y", "p"]] + [[]] * 999_998 + [[""] * 999 + [1]]}
    )
    with zipfile.ZipFile(folder / "bomb", "w") as bomb:
        bomb.writestr("xl/worksheets/sheet1.xml", "<worksheet/>")
        bomb.filelist[0].file_size = limits.FILE_BYTES + 1
    classes = [f"c{n},c{n}" for n in range(1001)] * 2
    stacked = [f"m{n // 2},{n % 2},0.{n}" for n in range(1002)]
    return {
        folder / "huge": "4 GB",
        folder / "bomb": "4 GB",
        stray: "the limit is 50,000,000",
        wide("columns", 20_000): "the limit is 20,000",
        table("line", "y," * 3_000_000, []): "20,000 columns",
        table("classes", "actual,predicted", classes): "1,000 classes",
        wide("models", 501): "the limit is 500",
        table("stacked", "model,y_true,score", stacked): "the limit is 500",
    }


UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from core.cli import run
for path in sys.argv[1:]:
    assert run(["evaluate", path]) == 2
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The memory cap is set in Linux's way.")
def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path):
    files = past_the_limits(tmp_path)
    command = [sys.executable, "-c", UNDER_A_CAP, *files]
    finished = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stderr
    for message, limit in zip(finished.stderr.splitlines(), files.values(), strict=True):
        assert limit in message
