"""`taraza gate` as a process."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from annotation import verification
from annotation.bundle import _archive
from core import jobs, tokens
from evaluation.models import Run
from tests.cli import TARAZA
from tests.evaluation.releases import URL, approved, client_of

FILES = ["--bundle", "bundle.zip", "--baseline"]


@pytest.fixture
def gate(tmp_path):
    """Runs it where `same` and `worse` are run files. The first names the Russian answer by its alias."""
    (tmp_path / "same").write_text("ru-01 Q0 9-1 1 1 x\nky-01 Q0 007 1 1 x\n")
    (tmp_path / "worse").write_text("ru-01 Q0 101 1 1 x\nky-01 Q0 007 1 1 x\nky-01 Q0 008 2 2 x\n")

    def run(*arguments, token="", python=(), **env):
        command = [sys.executable, *python, TARAZA[1], "gate", *arguments]
        env = os.environ | {"TARAZA_TOKEN": token, **env}
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=env, timeout=120)
        assert "Traceback" not in done.stderr
        assert not (token and token.split()[0] in done.stdout + done.stderr)
        assert bool(done.stdout) == (done.returncode != 2), done.stderr
        return done

    return run


@pytest.fixture
def released(team, tmp_path):
    with jobs.inline():
        team.freeze(approved(team))
    api = client_of(team.engineer)
    for name in ("bundle.zip", "baseline.json", "baseline.trec"):
        (tmp_path / name).write_bytes(api.get(URL + name).content)


def on(server, release="1"):
    return ["--url", server, "--set", "laws", "--release", release]


@pytest.mark.embedded_only
def test_files_pass_or_fail_with_neither_django_nor_a_store(released, gate):
    passed = gate(*FILES, "baseline.json", "--run", "baseline.trec", python=["-X", "importtime"])
    assert (passed.returncode, passed.stdout.splitlines()[0]) == (0, "## Relevance gate: passed")
    assert "django" not in passed.stderr
    failed = gate(*FILES, "baseline.trec", "--run", "worse")
    assert (failed.returncode, "**RR@10 in ky dropped by more than 0.02.**" in failed.stdout) == (1, True)
    assert gate(*FILES, "baseline.trec", "--run", "worse", "--tolerance", "0.5").returncode == 0


def test_a_system_of_the_local_store_is_searched_and_no_run_is_saved(released, gate):
    assert gate(*FILES, "baseline.trec", "--system", "lexical").returncode == 0
    assert gate(*FILES, "baseline.trec", "--system", "dense").returncode == 2  # It has no vectors to search.
    assert Run.objects.count() == 1


def test_a_run_file_is_gated_from_a_server_with_a_read_only_token_and_its_aliases(team, released, gate, site):
    token = tokens.create(None, team.engineer)
    assert [gate(*on(site), "--run", run, token=token).returncode for run in ("same", "worse")] == [0, 1]
    missing = gate(*on(site, "2"), "--run", "same", token=token)
    assert (missing.returncode, "no release v2" in missing.stderr) == (2, True)


def test_a_system_is_run_on_the_server_and_that_takes_a_token_that_may_write(team, released, gate, site):
    refused = gate(*on(site), "--system", "lexical", token=tokens.create(None, team.engineer))
    assert (refused.returncode, "--write" in refused.stderr) == (2, True)
    token = tokens.create(None, team.engineer, can_write=True)
    assert gate(*on(f"{site}/"), "--system", "lexical", token=token).returncode == 0
    assert Run.objects.get(is_baseline=False).actor == team.engineer
    failed = gate(*on(site), "--system", "dense", token=token)
    assert (failed.returncode, "The run failed" in failed.stderr) == (2, True)


@pytest.mark.embedded_only
def test_every_error_exits_2_and_names_its_cause(released, gate, tmp_path):
    files = verification.unpack((tmp_path / "bundle.zip").read_bytes())
    (tmp_path / "edited.zip").write_bytes(_archive(files | {"qrels.txt": b"ru-01 0 102 1\n"}))
    (tmp_path / "numbered").write_text("1 Q0 101 1 1 x\n")
    (tmp_path / "numpy.py").write_text("raise RuntimeError('a broken installation')")
    sound = [*FILES, "baseline.trec", "--run"]
    for words, done in {
        "SHA-256": gate("--bundle", "edited.zip", *sound[2:], "same"),
        "absent": gate(*sound, "absent"),
        "numbered": gate(*sound, "numbered"),
        "--baseline": gate("--bundle", "bundle.zip", "--run", "same"),
        "from 0 to 1": gate(*sound, "same", "--tolerance", "nan"),
        "a broken installation": gate(*sound, "same", PYTHONPATH=str(tmp_path)),
    }.items():
        assert (done.returncode, words in done.stderr) == (2, True), words


def test_the_token_follows_no_redirect_and_is_never_printed(gate):
    asked = []

    class Redirecting(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(302)
            self.send_header("Location", f"/elsewhere?was={self.headers['Authorization']}")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Redirecting) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        arguments = [*on(f"http://127.0.0.1:{server.server_port}"), "--run", "same"]
        redirected, *unusable = (
            gate(*arguments, token=token) for token in ("trz_secret", "trz_two\nlines", "")
        )
        server.shutdown()
    assert (redirected.returncode, "redirects" in redirected.stderr, len(asked)) == (2, True, 1)
    assert {(done.returncode, "TARAZA_TOKEN" in done.stderr) for done in unusable} == {(2, True)}
