"""Web servers and workers that share the three services, and no folder."""

import json

import pytest
from django.conf import settings

from annotation.models import Judgment
from core import presence
from core.models import Job
from search import indexing
from search.locking import corpus_lock
from tests.cli import eventually
from tests.faults.rig import Visitor, broken_chains
from tests.search.corpora import act
from tests.store import settle

pytestmark = pytest.mark.server_only


def test_two_webs_and_two_workers_each_with_an_empty_home_work_as_one(rig, people, tmp_path):
    def upload(web, code, text):
        engineer.web = web
        file = ("acts.jsonl", json.dumps(act(code, f"Статья 1. Правило\n{text}")))
        assert engineer.post("/corpus/upload/", files={"file": file}).status_code == 302
        settle()

    def finds(web, text, shown):
        engineer.web = web
        return shown in engineer.post("/search/", data={"text": text, "systems": "lexical"}).text

    homes = [tmp_path / f"home-{number}" for number in range(4)]
    rig.configure(TARAZA_SECRET_KEY=settings.SECRET_KEY, TARAZA_LOG_REQUESTS=True)
    first_worker, one, two = rig.worker(HOME=homes[0]), rig.web(HOME=homes[1]), rig.web(HOME=homes[2])
    engineer = Visitor(one, people.engineer)
    upload(one, "101", "Срок отпуска составляет 28 дней.")
    assert finds(two, "отпуск", "28 дней")

    # One worker waits for the corpus, so a second build goes to the other, and must wait there too.
    with corpus_lock():
        assert engineer.post("/corpus/rebuild/").status_code == 302
        eventually(Job.objects.filter(state="running").exists)
        second_worker = rig.worker(HOME=homes[3])
        assert engineer.post("/corpus/rebuild/").status_code == 302
        Job.objects.filter(state="queued").update(lease_until="2000-01-01T00:00Z")
        eventually(lambda: Job.objects.filter(state="running", done=0).count() == 2)
    settle()
    first_worker.kill()
    upload(two, "900", "Пасека стоит вдали от школ.")
    assert finds(one, "пасека", "вдали от школ")
    assert finds(two, "пасекка", "вдали от школ")  # by the new index's vocabulary

    query = people.lock(people.new_set().slots.get(language="ru"))
    owner, candidate = Visitor(one, people.owner), query.candidates.get(code="101")
    assert owner.judge(query, candidate, "unsure").status_code == 200
    owner.web = two
    assert owner.judge(query, candidate, "relevant", seen=1).status_code == 200

    assert (Judgment.objects.get().verdict, indexing.state().complete, broken_chains()) == (
        "relevant",
        True,
        [],
    )
    assert set(Job.objects.values_list("state", "attempts")) == {("done", 1)}
    assert "pool" in {line["job_kind"] for line in second_worker.said("Finished a job")}
    assert [path for home in homes for path in home.rglob("*")] == []


def test_a_second_web_with_a_secret_key_of_its_own_is_refused_by_name(rig, tmp_path):
    rig.web()
    eventually(presence.webs)
    for command in (["serve", "--port", "0", "--no-worker"], ["doctor"]):
        result = rig.run(*command, HOME=tmp_path / "another")
        assert (result.returncode, "same TARAZA_SECRET_KEY" in result.stdout + result.stderr) == (1, True)
