"""What version 0.1.0 wrote must open in every later one. The files in `1/` are never made again."""

import io
import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection
from django.test import Client

from annotation import verification
from annotation.models import Query, Release
from core import jobs
from core.models import AuditChain, User
from evaluation import comparing, runs
from search import systems
from tests import cli
from tests.annotation.backup.records import release_again, restore, save
from tests.pages.browsing import Browser
from tests.store import reset, settle
from tests.team import Team

FOLDER = Path(__file__).parent / "1"
PASSWORD, TOKEN = "format one password", "trz_sample"
RELEASE = "/sets/demo/releases/1/"


def unpack(home):
    with tarfile.open(FOLDER / "store.tar.xz") as packed:
        packed.extractall(home, filter="data")


def stored_files(home):
    with closing(sqlite3.connect(home / "taraza.sqlite3")) as old:
        files = dict(old.execute("SELECT name, content FROM annotation_releasefile"))
        return files | dict(old.execute("SELECT 'baseline.json', content FROM evaluation_run"))


@pytest.fixture
def old_store(store, tmp_path, settings):
    """The suite's store, made into the committed one. Gives the files of its release."""
    jobs.enqueue("probe", None)
    settle()  # A worker that is still starting would refuse an unmigrated store, and end.
    unpack(tmp_path)
    (tmp_path / "index").rename(settings.TARAZA_HOME / "index")
    with closing(sqlite3.connect(tmp_path / "taraza.sqlite3")) as old:
        connection.ensure_connection()
        old.backup(connection.connection)
    ContentType.objects.clear_cache()
    yield stored_files(tmp_path)
    call_command("migrate", verbosity=0)
    ContentType.objects.clear_cache()


def served(names):
    api = Client(headers={"Authorization": f"Bearer {TOKEN}"})
    return {name: api.get(f"/api/v1{RELEASE}{name}").content for name in names}


def test_its_bundle_verifies():
    manifest = verification.verify((FOLDER / "bundle.zip").read_bytes())
    assert (manifest["format"], manifest["set"], manifest["release"]) == (1, "demo", 1)


@pytest.mark.embedded_only
def test_its_store_migrates_and_shows_what_it_held(old_store, settings):
    call_command("migrate", verbosity=0)
    call_command("verify_audit", stdout=(said := io.StringIO()))
    assert said.getvalue().count("OK: ") == AuditChain.objects.count() == 3
    assert served(old_store) == old_store
    assert old_store["bundle.zip"] == (FOLDER / "bundle.zip").read_bytes()
    assert "unsearched" not in json.loads(old_store["baseline.json"])

    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    assert Client().post("/accounts/login/", {"username": "admin", "password": PASSWORD}).status_code == 302
    of_sets = [
        f"/sets/{slug}/{page}" for slug in ("demo", "demo-next") for page in ("", "history/", "releases/")
    ]
    of_queries = [query.get_absolute_url() for query in {q.state: q for q in Query.objects.all()}.values()]
    of_release = [RELEASE, Release.objects.get().runs.get().get_absolute_url(), f"{RELEASE}queries/ru-01/"]
    for username, urls in {
        "admin": ["/", "/admin/", *of_sets],
        "annotator": ["/next/", *of_queries],
        "reviewer": ["/next/"],
        "engineer": of_release,
    }.items():
        browser = Browser(User.objects.get(username=username))
        assert {url: browser.open(url).status for url in urls} == dict.fromkeys(urls, 200)


@pytest.mark.embedded_only
def test_its_people_go_on_judging_running_and_releasing(old_store):
    call_command("migrate", verbosity=0)
    people = User.objects.in_bulk(field_name="username")
    team = Team(people["admin"], people["annotator"], people["reviewer"], None, people["engineer"], None)
    assert team.sign(team.agree(Query.objects.filter(state="in_review").first())).state == "approved"
    assert team.lock(
        Query.objects.get(state="draft").set.slots.filter(queries=None).first()
    ).candidates.exists()

    release = Release.objects.get()
    runs.start(team.engineer, release, systems.current())
    settle()
    baseline, new = release.runs.all()
    assert not comparing.compare([baseline, new])["corpus_changed"]
    page = Browser(team.engineer).open(f"{RELEASE}compare/?run={baseline.pk}&run={new.pk}")
    assert page.status == 200
    assert release_again("demo", "900").number == 2
    assert served(old_store) == old_store


@pytest.mark.embedded_only
def test_a_backup_of_it_from_before_the_upgrade_restores_into_a_migrated_store(old_store, tmp_path):
    save(tmp_path / "b")
    call_command("migrate", verbosity=0)
    reset()
    restore(tmp_path / "b")
    assert served(old_store) == old_store
    assert Browser(User.objects.get(username="annotator")).open("/sets/demo-next/").status == 200


def test_the_first_format_of_backup_restores_into_either_kind_of_store(installation):
    installation.run("restore", FOLDER / "store.backup")
    printed = installation.python(
        "from tests.annotation.backup import records; records.release_again('demo', '900'); "
        "print(bytes(ReleaseFile.objects.get(release__number=1, name='bundle.zip').content).hex())"
    )
    assert bytes.fromhex(printed) == (FOLDER / "bundle.zip").read_bytes()


@pytest.mark.server_only
def test_its_store_moves_to_a_migrated_server_without_an_upgrade_of_its_own(installation, tmp_path):
    embedded = cli.Installation(tmp_path / "old")
    embedded.configure(DATABASE_URL="", REDIS_URL="", OPENSEARCH_URL="")
    unpack(embedded.home)
    embedded.run("backup", tmp_path / "b")
    installation.run("migrate")
    installation.run("restore", tmp_path / "b")
    printed = installation.python("print(bytes(Run.objects.get().content).hex())")
    assert bytes.fromhex(printed) == stored_files(embedded.home)["baseline.json"]
