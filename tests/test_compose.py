"""No Docker engine is used: Compose reads the file, and its commands run here against the test servers."""

import json
import os
import subprocess
import sys

import pytest
from django.conf import settings

from tests import stack
from tests.cli import eventually, site_url

pytestmark = pytest.mark.server_only


@pytest.fixture(scope="module")
def services():
    command = [stack.BIN / "docker-compose", "--env-file", os.devnull, "config", "--format", "json"]
    output = subprocess.check_output(command, cwd=settings.BASE_DIR, env={"PATH": os.defpath})
    return json.loads(output)["services"]


def test_only_the_web_port_is_published_and_only_on_loopback(services):
    ports = [(name, port["host_ip"]) for name, each in services.items() for port in each.get("ports", [])]
    assert ports == [("web", "127.0.0.1")]


def test_the_images_are_the_versions_that_the_suite_runs_on(services):
    pins = stack.PACKAGES
    assert {each["image"].split(":")[1] for each in services.values() if "image" in each} == {
        f"{pins['pgvector']}-pg{pins['postgresql'].split('.')[0]}",
        pins["redis-server"],
        pins["opensearch"],
    }


def test_the_files_own_commands_migrate_serve_and_work(services, installation):
    [port] = map(str, stack.free_ports(1))

    def here(words):
        return [word.replace("0.0.0.0", "127.0.0.1").replace("8000", port) for word in words]

    def arguments(name):
        program, *rest = services[name]["command"]
        assert program == "taraza"
        return here(rest)

    variables = services["web"]["environment"]
    assert variables.keys() >= {"DATABASE_URL", "REDIS_URL", "OPENSEARCH_URL"}
    installation.configure(TARAZA_URL=here([variables["TARAZA_URL"]])[0])
    installation.configure(DJANGO_SETTINGS_MODULE="tests.settings")
    installation.run(*arguments("migrate"))
    installation.start(*arguments("worker"))
    web = installation.start(*arguments("web"))

    assert site_url(web) == f"http://localhost:{port}"
    assert f"http://localhost:{port}/setup/" in web.stdout.readline()
    subprocess.run([sys.executable, *here(services["web"]["healthcheck"]["test"][2:])], check=True)
    installation.python("from core import jobs; jobs.enqueue('probe', None)")
    assert eventually(lambda: installation.python("print(Job.objects.get().state)") == "done")
