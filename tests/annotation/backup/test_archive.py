import gzip
import stat
import tracemalloc

import pytest

from annotation.backup import archive
from core.errors import Refused

ROWS = [{"table": "t"}, [1, "жайыт\n\u2028", None, True], [2, "", 0.1, False]]


@pytest.fixture
def file(tmp_path):
    archive.write(tmp_path / "b", {"rows": 2}, ROWS, overwrite=False)
    return tmp_path / "b"


def test_a_backup_reads_back_and_only_its_owner_can_read_it(file):
    assert archive.check(file)["rows"] == 2
    assert list(archive.entries(file)) == ROWS
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert list(file.parent.iterdir()) == [file]


def test_a_backup_cut_anywhere_is_refused(file):
    whole = file.read_bytes()
    for length in range(len(whole)):
        file.write_bytes(whole[:length])
        with pytest.raises(Refused):
            archive.check(file)


def test_a_flipped_bit_is_refused_or_changes_nothing_that_is_read(file):
    whole, header = file.read_bytes(), archive.check(file)
    for place in range(len(whole)):
        file.write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        try:
            read = archive.check(file), list(archive.entries(file))
        except Refused:
            continue
        assert read == (header, ROWS)


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace(b"true", b"false"),
        lambda text: text.replace(b'"rows":2', b'"rows":3'),
        lambda text: b"".join(text.splitlines(True)[:-1]),
        lambda text: text + b"[3]\n",
    ],
)
def test_a_backup_that_was_edited_and_packed_again_is_refused(file, edit):
    file.write_bytes(gzip.compress(edit(gzip.decompress(file.read_bytes()))))
    with pytest.raises(Refused, match="cut off or altered"):
        archive.check(file)


@pytest.mark.parametrize("content", [b"", b"SQLite format 3", gzip.compress(b'{"document_code": "4"}\n')])
def test_any_other_file_is_told_from_a_backup(file, content):
    file.write_bytes(content)
    with pytest.raises(Refused, match="not a file made by"):
        archive.check(file)


def test_a_file_is_replaced_only_on_request(file):
    with pytest.raises(Refused, match="--overwrite"):
        archive.write(file, {}, [], overwrite=False)
    assert list(archive.entries(file)) == ROWS
    archive.write(file, {}, [], overwrite=True)
    assert list(archive.entries(file)) == []


def test_a_file_that_appears_during_a_backup_is_not_replaced(tmp_path):
    def rows():
        yield [(tmp_path / "b").write_text("theirs")]

    with pytest.raises(Refused, match="exists already"):
        archive.write(tmp_path / "b", {}, rows(), overwrite=False)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]


def test_an_interrupted_backup_leaves_the_last_one_and_nothing_else(file):
    def rows():
        yield [1]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        archive.write(file, {}, rows(), overwrite=True)
    assert list(file.parent.iterdir()) == [file]
    assert list(archive.entries(file)) == ROWS


@pytest.mark.parametrize(("name", "problem"), [("", "not a file"), ("missing/b", "No such file")])
def test_a_place_that_cannot_take_a_file_is_refused(tmp_path, name, problem):
    with pytest.raises(Refused, match=problem):
        archive.write(tmp_path / name, {}, [], overwrite=True)


def test_memory_does_not_grow_with_the_backup(tmp_path):
    tracemalloc.start()
    try:
        archive.write(tmp_path / "b", {}, (["x" * 10_000] for _ in range(3000)), overwrite=False)
        assert sum(1 for _ in archive.entries(tmp_path / "b")) == 3000
        assert tracemalloc.get_traced_memory()[1] < 8_000_000
    finally:
        tracemalloc.stop()
