"""A file's digest is that of the bytes that were read, and is not worked out until it is needed."""

import hashlib

import pytest

from core.errors import InputError
from core.reading import digest
from core.reading.importer import file_source, interpret
from tests.reading.samples import GOOD, TRUTH, csv

CONTENT = csv({"y_true": TRUTH, "score": GOOD}).encode()
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def path(tmp_path):
    (tmp_path / "scores.csv").write_bytes(CONTENT)
    return tmp_path / "scores.csv"


@pytest.fixture
def hashed(monkeypatch):
    """Has an entry for each hash that is begun."""
    calls, sha256 = [], hashlib.sha256
    monkeypatch.setattr(hashlib, "sha256", lambda *given: calls.append(1) or sha256(*given))
    monkeypatch.setattr(digest, "_copies", type(digest._copies)())
    return calls


@pytest.mark.parametrize("room", [0, digest.WAITING_BYTES])
def test_it_outlives_the_file(path, monkeypatch, room):
    monkeypatch.setattr(digest, "WAITING_BYTES", room)
    changed, deleted = file_source(path), file_source(path)
    with path.open("r+b") as file:
        file.write(b"other")
    assert changed.digest.sha256 == SHA256
    path.unlink()
    assert deleted.digest.sha256 == SHA256


def test_it_is_worked_out_once_and_only_on_demand(path, hashed):
    [source] = interpret([file_source(path)]).settled().sources
    assert not hashed
    assert source.digest.sha256 == source.digest.sha256 == SHA256
    assert len(hashed) == 1


def test_the_waiting_copies_are_bounded_and_give_their_room_back(path, hashed, monkeypatch):
    monkeypatch.setattr(digest, "WAITING_BYTES", 2 * len(CONTENT))
    digests = [file_source(path).digest for _ in range(5)]
    assert len(hashed) == 3
    digests[0].finish()
    digests.append(file_source(path).digest)
    assert len(hashed) == 4


@pytest.mark.parametrize("with_digest", [True, False])
def test_a_file_that_changes_while_it_is_read_is_refused(path, with_digest):
    def progress(stage, fraction):
        path.write_bytes(CONTENT + b"1,0.5\n")

    with pytest.raises(InputError, match="changed while it was read"):
        file_source(path, progress=progress, hashed=with_digest)
