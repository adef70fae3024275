import re
import signal
import socket
import subprocess

import pytest
import requests
from django.urls import reverse

from annotation import dossier, integrity, work
from annotation.models import Judgment, Query, Release, RelevanceSet, Slot
from annotation.sample import store as demo_store
from core.errors import Refused
from core.models import AuditChain, AuditEvent, Job, User
from evaluation import baselines
from search import systems
from search.models import Document
from tests import stack
from tests.cli import site_url
from tests.search.corpora import act, load
from tests.team import person

TABLES = "from django.db import connection; print(connection.introspection.table_names())"


def prepare(password="secret", progress=lambda done, total: None):
    demo_store.prepare(password, progress)


def interrupt(done, total):
    raise KeyboardInterrupt


def test_the_sample_is_one_finished_set_and_one_with_work_for_everyone(store, client):
    systems.current()  # A store in which someone only tried a search counts as empty.
    prepare()
    assert all("вымышлены" in relevance_set.title for relevance_set in RelevanceSet.objects.all())
    assert set(Query.objects.values_list("origin", flat=True)) == {Query.Origin.SAMPLE}
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}
    assert not list(integrity.faults(AuditChain.objects.all()))

    release = Release.objects.get(set__slug="demo", number=1)
    assert release.read_json("manifest.json")["quotas"] == {"ru": 25, "ky": 25}
    assert len(baselines.of(release).report()["queries"]) == 50
    assert not Judgment.objects.filter(reason="", evidence=None).exists()
    assert AuditEvent.objects.filter(chain="set:demo", action="dispute.closed").count() == 2

    queries = Query.objects.filter(set__slug="demo-next", slot__owner__username="annotator")
    assert {query.state for query in queries} == set(Query.State.values)
    assert len(dossier.read(queries.get(state="judging")).undecided) >= 20
    assert queries.get(state="disputed").comments.latest("pk").author.username == "annotator"
    assert {query.slot.reviewer.username for query in queries} == {"reviewer"}
    open_slots = Slot.objects.filter(queries=None)
    assert set(open_slots.values_list("owner__username", flat=True)) == {"annotator", None}
    assert client.login(username="annotator", password="secret")
    assert client.get("/next/").url == reverse("workbench", args=[queries.get(state="judging").pk])
    reviewers_work = work.tasks(User.objects.get(username="reviewer"))
    assert {task.kind for task in reviewers_work} >= {"review", "dispute"}

    events = AuditEvent.objects.count()
    prepare()
    assert AuditEvent.objects.count() == events


@pytest.mark.parametrize("other", ["person", "act"])
def test_a_store_with_other_data_is_refused_and_left_as_it_is(store, other):
    if other == "person":
        person("admin", is_admin=True)
    else:
        load([act("101", "Статья 1. Отпуск")])
    before = [list(model.objects.values()) for model in (User, Document, AuditEvent)]
    with pytest.raises(Refused, match="not the demo's"):
        prepare()
    assert [list(model.objects.values()) for model in (User, Document, AuditEvent)] == before


def test_a_demo_store_that_was_given_real_acts_is_no_longer_the_demos(store):
    with pytest.raises(KeyboardInterrupt):
        prepare(progress=interrupt)
    load([act("101", "Статья 1. Отпуск")])
    with pytest.raises(Refused, match="not the demo's"):
        prepare()


def test_another_programs_database_is_not_even_migrated(installation):
    installation.python(
        "from django.db import connection as c; c.cursor().execute('CREATE TABLE notes (n int)')"
    )
    result = installation.run("demo", "--port", 0, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert "not the demo's" in result.stderr
    assert installation.python(TABLES) == "['notes']"


def test_a_busy_port_is_refused_before_anything_is_loaded(installation):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = installation.run("demo", "--port", busy.getsockname()[1], check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("Cannot listen")
    assert installation.python(TABLES) == "[]"


def test_a_killed_first_start_is_made_good_and_each_start_sets_the_password(installation):
    def accepts(password):
        return installation.python(
            f"print([u.username for u in User.objects.all() if u.check_password({password!r})])"
        )

    everyone = "['admin', 'annotator', 'engineer', 'reviewer']"
    installation.configure(TARAZA_DEMO_PASSWORD="chosen one")
    killed = installation.start("demo", "--port", 0, stderr=subprocess.PIPE)
    next(line for line in killed.stderr if "Loading the sample" in line)
    killed.send_signal(signal.SIGKILL)
    killed.wait()

    second = installation.start("demo", "--port", 0)
    url = site_url(second)
    headers = {"Authorization": f"Bearer {installation.run('create_token', 'engineer').stdout.strip()}"}
    assert requests.get(f"{url}/api/v1/sets/demo/releases/1/baseline.json", headers=headers, timeout=60).ok
    assert accepts("chosen one") == everyone
    second.terminate()

    del installation.env["TARAZA_DEMO_PASSWORD"]
    third = installation.start("demo", "--port", 0)
    printed = next(match[1] for line in third.stdout if (match := re.fullmatch(r"Password: (\S+)\n", line)))
    assert accepts(printed) == everyone
    assert installation.python("print(Release.objects.count(), RelevanceSet.objects.count())") == "1 2"


@pytest.mark.embedded_only
def test_with_no_home_named_it_keeps_to_its_own_folder_and_uses_no_server(installation, tmp_path):
    closed = f"127.0.0.1:{stack.free_ports(1)[0]}"
    installation.configure(
        TARAZA_HOME="",
        HOME=tmp_path / "user",
        XDG_DATA_HOME=tmp_path / "user",
        DATABASE_URL=f"postgres://nobody@{closed}/none",
        REDIS_URL=f"redis://{closed}/0",
        OPENSEARCH_URL=f"http://{closed}",
        TARAZA_URL="https://taraza.example",
    )
    url = site_url(installation.start("demo", "--port", 0))
    assert url.startswith("http://127.0.0.1:")
    assert requests.get(f"{url}/healthz", timeout=60).ok
    [folder] = (tmp_path / "user").iterdir()
    assert folder.name == "taraza-demo"
    assert {"taraza.sqlite3", "queue", "index"} <= {path.name for path in folder.iterdir()}
