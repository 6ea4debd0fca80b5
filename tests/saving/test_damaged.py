"""A file that is newer, damaged or not a project gets a message, and never a wrong result."""

import io
import json
import tracemalloc
import zipfile

import numpy as np
import pytest

from core.errors import InputError
from core.saving.project_file import VERSION, open_project, save_project
from tests.saving import samples
from tests.saving.samples import snapshot


@pytest.fixture
def path(tmp_path):
    project = samples.with_every_choice(samples.scored(rows=40))
    save_project(project, tmp_path / "work.foldwise")
    return tmp_path / "work.foldwise"


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return json.loads(members.pop("project.json")), members


def repack(path, document, members, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in {"project.json": json.dumps(document), **members}.items():
            archive.writestr(name, content)


def npy(values):
    np.save(stream := io.BytesIO(), values)
    return stream.getvalue()


def test_a_newer_file_names_the_version_to_install(path):
    repack(path, {"format": "foldwise-project", "version": VERSION + 1, "written_by": "9.1"}, {})
    with pytest.raises(InputError, match=r'work.foldwise: .* newer Foldwise \(version "9.1"\)'):
        open_project(path)


def test_other_files_are_told_apart_from_damaged_ones(path):
    path.write_text("y,score\n1,0.5\n")
    with pytest.raises(InputError, match="not a Foldwise project"):
        open_project(path)
    repack(path, {"format": "other"}, {})
    with pytest.raises(InputError, match="not a Foldwise project"):
        open_project(path)
    with pytest.raises(InputError, match="no such file"):
        open_project(path.with_name("absent.foldwise"))


def test_a_file_that_is_cut_short(path):
    whole = path.read_bytes()
    for size in [0, 1, *range(30, len(whole), 997), len(whole) - 1]:
        path.write_bytes(whole[:size])
        with pytest.raises(InputError, match="damaged or cut short"):
            open_project(path)


def test_a_changed_byte_is_refused_or_harmless(path):
    whole, expected = path.read_bytes(), snapshot(open_project(path))
    random, refused = np.random.default_rng(0), 0
    directory = random.integers(whole.index(b"PK\x01\x02"), len(whole), 200)
    for place in [*random.integers(0, len(whole), 200), *directory]:
        changed = bytearray(whole)
        changed[place] ^= 1 << random.integers(8)
        path.write_bytes(changed)
        try:
            assert snapshot(open_project(path)) == expected
        except InputError:
            refused += 1
    assert refused > 200


def places(value, route=()):
    keys = value if isinstance(value, dict) else range(len(value[:2]))
    for key in keys:
        yield (*route, key)
        if isinstance(value[key], dict | list):
            yield from places(value[key], (*route, key))


def test_a_value_of_the_wrong_type_is_refused_wherever_it_is(path):
    document, members = members_of(path)
    for *route, key in list(places(document)):
        parent = document
        for step in route:
            parent = parent[step]
        if key != "written_by":
            kept, parent[key] = parent[key], [[1.5]]
            repack(path, document, members)
            with pytest.raises(InputError):
                open_project(path)
            parent[key] = kept


@pytest.mark.parametrize(
    ("values", "problem"),
    [
        (np.full(40, 2), "points at something that is not there"),
        (np.full(40, -1), "points at something that is not there"),
        (np.zeros(39, int), "wrong size"),
        (np.zeros(40), "wrong kind"),
        (np.array([None] * 40), "not a plain array"),
    ],
)
def test_an_array_that_does_not_fit(path, values, problem):
    document, members = members_of(path)
    document["predictions"]["truth"] = "arrays/other.npy"
    repack(path, document, members | {"arrays/other.npy": npy(values)})
    with pytest.raises(InputError, match=problem):
        open_project(path)


def test_a_size_is_checked_before_it_is_allocated(path):
    document, members = members_of(path)
    header = io.BytesIO()
    claim = {"descr": "<i8", "fortran_order": False, "shape": (10**8,)}
    np.lib.format.write_array_header_1_0(header, claim)
    repack(path, document, members | {document["predictions"]["truth"]: header.getvalue()})
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="not of the size that it claims"):
            open_project(path)
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


def test_a_compressed_archive_is_not_unpacked(path):
    repack(path, *members_of(path), zipfile.ZIP_DEFLATED)
    with pytest.raises(InputError, match="has been compressed"):
        open_project(path)


def test_a_path_with_a_root_is_refused(path, tmp_path):
    document, members = members_of(path)
    document["inputs"]["files"][0]["path"] = str(tmp_path / "churn.csv")
    repack(path, document, members)
    with pytest.raises(InputError, match="not a relative path"):
        open_project(path)
