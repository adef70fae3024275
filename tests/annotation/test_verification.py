import io
import json
import os
import subprocess
import zipfile
from contextlib import suppress

import pytest

from annotation import bundle, verification
from annotation.bundle import EVIDENCE, MANIFEST, QRELS
from core.canonical import digest, sha256
from core.errors import Refused
from tests.annotation.records import content
from tests.cli import TARAZA

SET = "relevance-set-v1.json"


@pytest.fixture
def files(release):
    return verification.unpack(content(release, bundle.BUNDLE))


def pack(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def forge(files, name, old, new):
    """Change a file, and cover the change with a fresh checksum."""
    assert old in files[name]
    files = files | {name: files[name].replace(old, new, 1)}
    if name != MANIFEST:
        manifest = json.loads(files[MANIFEST])
        manifest["files"][name]["sha256"] = sha256(files[name])
        files[MANIFEST] = json.dumps(manifest).encode()
    return pack(files)


def test_changed_missing_and_extra_files_are_all_named(files):
    del files[EVIDENCE]
    with pytest.raises(Refused) as caught:
        verification.verify(pack(files | {QRELS: b"", "extra.txt": b""}))
    assert [problem.split(":")[0] for problem in caught.value.problems] == [QRELS, EVIDENCE, "extra.txt"]


def test_a_change_under_a_fresh_checksum_is_still_caught(files):
    for name, old, new, fault in [
        (QRELS, b"102 0", b"102 1", "verdicts differ"),
        (SET, b'"101"', b'"102"', "records differ"),
        (SET, b'"id"', b'"extra": 1, "id"', "records differ"),
        (EVIDENCE, b"in_force", b"repealed", "no sign-off names"),
        (EVIDENCE, b'"verdicts"', b'"other"', "malformed"),
        (MANIFEST, b'"reviewer": "reviewer"', b'"reviewer": "owner"', "signed their own"),
        (MANIFEST, b'"ru": 1', b'"ru": 2', "quota"),
        (MANIFEST, b'"waivers": []', b'"waivers": [1]', "waivers differ"),
        (MANIFEST, b'"sign_offs": [', b'"sign_offs": [{"id": "ru-09"},', "one sign-off for each"),
        (MANIFEST, b'"set"', b'"other"', "malformed"),
        (MANIFEST, b'"format": 1', b'"format": 2', "later Taraza"),
    ]:
        with pytest.raises(Refused, match=fault):
            verification.verify(forge(files, name, old, new))


def test_a_bundle_rebuilt_around_a_disagreement_is_caught(files):
    manifest, queries = json.loads(files[MANIFEST]), json.loads(files[EVIDENCE])
    queries[0]["verdicts"][1]["verdict"] = "relevant"
    manifest["sign_offs"][0]["digest"] = digest(queries[0])
    with pytest.raises(Refused, match="ru-01: two people did not agree on 102"):
        verification.verify(bundle.build(manifest, queries, "")[bundle.BUNDLE])


def test_a_damaged_byte_is_refused_unless_it_changes_no_file(release, files):
    sound = content(release, bundle.BUNDLE)
    for place, byte in enumerate(sound):
        with suppress(Refused):
            damaged = sound[:place] + bytes([byte ^ 0x06]) + sound[place + 1 :]
            verification.verify(damaged)
            assert verification.unpack(damaged) == files


def test_the_command_needs_no_store_and_shows_no_traceback(files, tmp_path):
    def run(data):
        (tmp_path / "bundle.zip").write_bytes(data)
        env = {"PATH": os.environ["PATH"], "TARAZA_HOME": str(tmp_path / "home")}
        command = [*TARAZA, "verify", tmp_path / "bundle.zip"]
        return subprocess.run(command, env=env, capture_output=True, text=True)

    assert run(pack(files)).stdout.startswith("OK: laws v1, 2 signed queries\n")
    for data in (b"not a zip", forge(files, SET, b'"101"', b'"1 01"')):
        result = run(data)
        assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert not (tmp_path / "home").exists()
