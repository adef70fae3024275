"""No Docker engine is used: Compose reads the file, and its commands run here against the test servers."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests
from django.conf import settings

from tests import stack
from tests.cli import eventually, on_server, running, site_url
from tests.store import drop_indexes

pytestmark = pytest.mark.server_only

DOCKERFILE = (settings.BASE_DIR / "Dockerfile").read_text()
PATH = f"{Path(sys.executable).parent}:{stack.BIN}:{os.defpath}"


@pytest.fixture(scope="module")
def services():
    command = [stack.BIN / "docker-compose", "--env-file", os.devnull, "config", "--format", "json"]
    output = subprocess.check_output(command, cwd=settings.BASE_DIR, env={"PATH": os.defpath}, text=True)
    return json.loads(output.replace("$$", "$"))["services"]


class Containers:
    """The file's words, with this machine's addresses and folders in place of the containers'."""

    def __init__(self, services, folder):
        self.services, self.folder = services, folder
        self.web, self.redis = map(str, stack.free_ports(2))
        self.postgres = urlsplit(settings.DATABASE_URL).port
        self.places = {
            "@postgres/": f"@127.0.0.1:{self.postgres}/",
            "redis:6379": f"127.0.0.1:{self.redis}",
            "http://opensearch:9200": settings.OPENSEARCH_URL,
            "http://127.0.0.1:9200": settings.OPENSEARCH_URL,
            "0.0.0.0": "127.0.0.1",
            "8000": self.web,
            "/secrets": str(folder),
            "/tmp": str(folder),
            "10001": str(os.getuid()),
        }

    def here(self, text):
        return re.sub("|".join(map(re.escape, self.places)), lambda found: self.places[found[0]], text)

    def options(self, name, words, *more):
        env = {key: self.here(value) for key, value in self.services[name].get("environment", {}).items()}
        env |= {"PATH": f"{self.folder}:{PATH}", "TARAZA_HOME": str(self.folder / "home")}
        env |= {"TARAZA_NEURAL": "false", "PYTHONPATH": str(settings.BASE_DIR)}  # No model is fetched.
        return {"command": [*map(self.here, words), *more], "env": env, "cwd": self.folder}

    def run(self, name, words, *more):
        options = self.options(name, words, *more)
        return subprocess.run(options.pop("command"), **options, capture_output=True, text=True, timeout=120)

    def start(self, name, *more):
        return running(**self.options(name, self.services[name]["command"], *more), stdout=subprocess.PIPE)

    def healthy(self, name, *more):
        kind, program, *words = self.services[name]["healthcheck"]["test"]
        assert kind == "CMD"
        return self.run(name, [program], *more, *map(self.here, words)).returncode == 0

    def password(self):
        """What the file's script hands to the image's own, which is not here."""
        (self.folder / "docker-entrypoint.sh").write_text('#!/bin/sh\nprintf %s "$POSTGRES_PASSWORD"\n')
        (self.folder / "docker-entrypoint.sh").chmod(0o755)
        return self.run("postgres", self.services["postgres"]["entrypoint"]).stdout


@pytest.fixture
def containers(services, tmp_path):
    containers = Containers(services, tmp_path)
    user = services["postgres"]["environment"]["POSTGRES_USER"]  # The image makes these two.
    on_server(f"CREATE ROLE {user} SUPERUSER LOGIN PASSWORD '{containers.password()}'")
    on_server(f"CREATE DATABASE {user}")
    yield containers
    drop_indexes()
    on_server(f"DROP DATABASE {user} WITH (FORCE)")
    on_server(f"DROP ROLE {user}")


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


def test_the_image_has_a_pinned_base_and_does_not_run_as_root(services):
    assert re.fullmatch(r"python:\d+\.\d+\.\d+-slim-\w+", *re.findall(r"^FROM (.*)", DOCKERFILE, re.M))
    assert re.findall(r"^USER (.*)", DOCKERFILE, re.M) == ["10001"]
    assert not any("user" in each for each in services.values())


def test_every_lasting_service_is_checked_restarted_and_kept_from_filling_the_disk_with_logs(services):
    lasting = [each for name, each in services.items() if name != "migrate"]
    assert all(each["healthcheck"]["test"] and each["restart"] == "unless-stopped" for each in lasting)
    assert all(each["logging"]["options"]["max-size"] for each in services.values())


def test_whatever_must_last_is_in_a_named_volume(services):
    def kept(name):
        return {each["target"] for each in services[name]["volumes"] if each["type"] == "volume"}

    assert kept("postgres") == {"/var/lib/postgresql", "/secrets"}
    assert kept("opensearch") == {"/usr/share/opensearch/data"}
    assert kept("web") == kept("worker") == {"/secrets", *re.findall(r"_HOME=(\S+)", DOCKERFILE)}


def test_the_site_waits_for_the_migrations_and_starts_without_search_or_redis(services):
    for name in ("web", "worker"):
        needs = services[name]["depends_on"]
        assert {each: need["condition"] for each, need in needs.items() if need["required"]} == {
            "migrate": "service_completed_successfully"
        }


def test_each_installation_makes_its_own_password_once(services, tmp_path_factory):
    one, other = (Containers(services, tmp_path_factory.mktemp("secrets")) for _ in range(2))
    assert one.password() == one.password() != other.password()
    assert (len(one.password()), (one.folder / "pgpass").stat().st_mode & 0o777) == (32, 0o600)


def test_the_files_own_commands_and_environment_give_a_working_server(services, containers):
    def taraza(*words):
        return containers.run("web", ["taraza"], *words)

    assert containers.healthy("postgres", f"--port={containers.postgres}")
    assert containers.healthy("opensearch")
    assert (containers.healthy("web"), containers.healthy("worker")) == (False, False)
    assert containers.run("migrate", services["migrate"]["command"]).returncode == 0
    with (
        containers.start("redis", "--bind", "127.0.0.1", "--port", containers.redis),
        containers.start("worker"),
        containers.start("web") as web,
    ):
        assert site_url(web) == f"http://localhost:{containers.web}"
        assert requests.get(web.stdout.readline().split()[-1], timeout=60).status_code == 200
        assert eventually(lambda: containers.healthy("redis", "-p", containers.redis))
        assert eventually(lambda: containers.healthy("web") and containers.healthy("worker"))

        acts = settings.BASE_DIR / "annotation" / "sample" / "acts.jsonl"
        script = (
            "from django.core.files import File; from search import uploads; from tests.store import settle;"
            f"uploads.receive(User.objects.create_superuser('a'), File(open('{acts}', 'rb'), 'acts.jsonl'))"
        )
        assert taraza("shell", "--command", f"{script}; settle()").returncode == 0
        doctor = taraza("doctor")
        assert (doctor.returncode, "corpus" in doctor.stdout, "worker" in doctor.stdout) == (0, False, False)
        assert json.loads(taraza("search", "отпуск", "--format", "json").stdout)
