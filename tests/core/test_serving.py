import os
import signal
import socket
import subprocess

import pytest
import requests

from tests import stack
from tests.cli import eventually, site_url


@pytest.fixture
def start(installation):
    """Start a server on a migrated store, and return its process and address once it answers."""
    installation.configure(DJANGO_SETTINGS_MODULE="tests.settings")
    installation.run("migrate")

    def start(*arguments):
        server = installation.start("serve", "--port", 0, *arguments, stderr=subprocess.PIPE)
        url = site_url(server)
        assert requests.get(f"{url}/healthz?q=private", timeout=60).text == "ok\n"
        return server, url

    return start


def job_workers(server):
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "ppid=,pid=,args="], text=True)
    rows = [line.split() for line in listing.splitlines()]
    return [int(pid) for parent, pid, *words in rows if int(parent) == server.pid and "worker" in words]


def run_a_job(installation):
    job = installation.python("from core import jobs; print(jobs.enqueue('probe', None).pk)")
    return eventually(lambda: installation.python(f"print(Job.objects.get(pk={job}).state)") == "done")


@pytest.mark.embedded_only
def test_the_first_start_migrates_and_writes_only_in_its_own_home(installation, tmp_path):
    (tmp_path / "user").mkdir()
    installation.configure(HOME=tmp_path / "user", XDG_RUNTIME_DIR=tmp_path / "user")
    server = installation.start("serve", "--port", 0)
    url = site_url(server)
    link = server.stdout.readline().split()[-1]
    assert url.startswith("http://127.0.0.1:")
    assert link.startswith(f"{url}/setup/")
    assert requests.get(link, timeout=60).status_code == 200
    assert {path.name for path in tmp_path.iterdir()} == {"home", "user"}
    assert not any((tmp_path / "user").iterdir())


@pytest.mark.server_only
def test_a_server_store_is_never_migrated_unasked(installation):
    result = installation.run("serve", "--port", 0, check=False)
    assert result.returncode == 1
    assert "taraza migrate" in result.stderr
    assert (
        installation.python("from django.db import connection as c; print(c.introspection.table_names())")
        == "[]"
    )


@pytest.mark.server_only
def test_a_database_that_is_down_is_an_error_and_not_a_switch_to_sqlite(installation):
    installation.configure(DATABASE_URL=f"postgres://nobody@127.0.0.1:{stack.free_ports(1)[0]}/none")
    result = installation.run("serve", "--port", 0, check=False)
    assert result.returncode == 1
    assert result.stderr.startswith("The database did not answer")
    assert not (installation.home / "taraza.sqlite3").exists()


def test_a_port_that_cannot_be_used_is_refused_before_anything_starts(installation):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        for port in (busy.getsockname()[1], 70000):
            result = installation.run("serve", "--port", port, check=False)
            assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
            assert str(port) in result.stderr
    assert not (installation.home / "taraza.sqlite3").exists()


def test_once_an_admin_exists_only_the_public_address_is_printed(installation):
    installation.run("migrate")
    installation.python("User.objects.create_superuser('admin')")
    installation.configure(TARAZA_URL="https://taraza.example")
    server = installation.start("serve", "--port", 0, "--no-worker")
    assert site_url(server) == "https://taraza.example"
    server.terminate()
    assert server.stdout.read() == ""


def test_a_command_that_has_prepared_data_can_go_on_to_serve_it(installation):
    installation.run("migrate")
    code = "from core import serving; print('prepared'); serving.serve('127.0.0.1', 0)"
    server = installation.start("shell", "--verbosity=0", "--command", code)
    assert server.stdout.readline() == "prepared\n"
    assert requests.get(f"{site_url(server)}/healthz", timeout=60).text == "ok\n"
    assert len(job_workers(server)) == 1


def test_no_worker_starts_none(start):
    server, _ = start("--no-worker")
    assert job_workers(server) == []


def test_a_worker_that_dies_is_started_again(start, installation):
    server, _ = start()
    [worker] = job_workers(server)
    os.kill(worker, signal.SIGKILL)
    assert run_a_job(installation)


@pytest.mark.parametrize(("name", "status"), [("INT", 0), ("TERM", 0), ("HUP", 0), ("KILL", -9)])
def test_a_signal_ends_every_process_and_no_url_was_logged(start, installation, name, status):
    server, _ = start()
    run_a_job(installation)
    server.send_signal(signal.Signals[f"SIG{name}"])
    stdout, stderr = server.communicate(timeout=90)  # The pipes close only when every child has gone too.
    assert server.returncode == status
    assert "private" not in stdout + stderr
    assert "Traceback" not in stderr
