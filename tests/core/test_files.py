import gzip

import pytest

from core.errors import Refused
from core.files import text_of, unpacked

RUSSIAN = ["", "СТ.", "ОсОО", "№5", "query,docid,rating\nвзять,3-38,1\n", "ru-01 Q0 ст110 1 2.5 bm25\r\n"]
KYRGYZ = ["ү", "query,docid,rating\nжүрүп,3-38,1\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_even_a_short_file_comes_out_right(encoding):
    for text in RUSSIAN + (KYRGYZ if encoding != "cp1251" else []):
        assert text_of(text.encode(encoding), "a.txt") == text


def test_bytes_in_no_known_encoding_are_refused():
    with pytest.raises(Refused, match=r"a\.txt: This is not text"):
        text_of(b"\xc0\x98", "a.txt")


def test_gzip_is_unpacked_up_to_a_limit_and_only_when_whole():
    packed = gzip.compress(bytes(2**20))
    assert (unpacked(b"plain", "a"), unpacked(packed, "a", 2**20)) == (b"plain", bytes(2**20))
    with pytest.raises(Refused, match="more than 1 MB"):
        unpacked(packed * 2, "a", 2**20)
    with pytest.raises(Refused, match="cut off"):
        unpacked(packed[:-9], "a")
