import pytest
from django.utils import timezone

from core import jobs
from core.models import Job
from search import checkup, corpus, systems
from search.models import System
from search.sources import files
from tests.search.corpora import act, write
from tests.search.remote.servers import Raw, serving
from tests.store import drop_indexes


def said(check):
    return [(finding.what, finding.fault) for finding in check()]


def test_an_empty_corpus_is_only_a_warning(store):
    assert said(checkup.index) == [("The corpus is empty.", False)]


def test_an_index_that_the_engine_has_lost_is_a_fault(team):
    assert said(checkup.index) == []
    drop_indexes()
    assert said(checkup.index) == [("The search index is missing or damaged.", True)]


def test_a_stale_index_is_a_fault_unless_a_job_is_seeing_to_it(team, tmp_path):
    path = write(tmp_path / "acts.jsonl", [act("900", "Пасека")])
    corpus.store(None, lambda problems: files.read([path], {}, problems), corpus.Summary())
    stale = "The search index does not hold the whole corpus."
    assert said(checkup.index) == [(stale, True)]
    Job.objects.create(kind="index", lease_until=timezone.now() + jobs.LEASE * 100)
    assert said(checkup.index) == [(stale, False)]


def test_an_active_system_that_lacks_the_extra_is_a_fault(team):
    assert said(checkup.models) == []
    System.objects.filter(pk=systems.named("hybrid").system_id).update(is_active=True)  # It had the extra.
    assert said(checkup.models) == [
        ("These systems need the neural extra, which is missing or switched off: hybrid.", True)
    ]


@pytest.mark.usefixtures("neural")
def test_a_missing_model_and_missing_vectors_are_named_without_loading_anything(team, tmp_path):
    model = str(tmp_path / "moved")
    system = System.objects.create(name="mine", is_active=True)
    system.versions.create(number=1, kind="dense", config={"encoder": model})
    assert said(checkup.models) == [
        (f"The model {model} is not on this machine.", True),
        (f"The vectors of {model} do not cover the whole corpus.", True),
    ]


def test_a_system_of_the_teams_own_that_does_not_answer_is_named(team, settings):
    with serving() as server:
        settings.SEARCH_HOSTS_WITH_SECRETS = server.url
        systems.save(None, "theirs", "http", {"address": server.url})
        assert said(checkup.own_systems) == []
        server.answer = lambda request: Raw(status=500)
        [(what, fault)] = said(checkup.own_systems)
    assert (what.startswith("theirs"), fault) == (True, True)
