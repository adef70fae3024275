import pytest
from django.db import IntegrityError, transaction

from annotation import drafting, history
from core import jobs
from core.errors import Conflict, Forbidden, Refused
from core.models import AuditEvent, Job
from evaluation import baselines, comparing, runs, storing
from evaluation.models import Run, Trace
from search import systems
from tests.evaluation.releases import approved, freeze_and_hold
from tests.search.corpora import act, load
from tests.store import drop_indexes
from tests.team import WORDINGS, fresh

GOOD = {"ru-01": ["101"], "ky-01": ["008", "007"]}


def measured(team, release, version=None):
    return runs.of_job(runs.start(team.engineer, release, version or systems.current()))


def replace_the_russian_query(team, release, wording="срок лицензии на такси"):
    query = fresh(release.set.queries.get(slot__language="ru", state="approved"))
    drafting.withdraw(team.admin, query, query.revision, "Заменён.")
    team.approve(query.slot, wording, ["103"])


def test_a_run_stores_its_system_corpus_rankings_stages_and_latency(team, shallow):
    version = systems.save(team.engineer, "other", "lexical", {"heading": 3})
    run = measured(team, shallow, version)
    report = run.report()
    assert (run.version, run.actor, run.is_baseline) == (version, team.engineer, False)
    assert (run.corpus_fingerprint, report["system"]["config"]["heading"]) == (shallow.corpus_fingerprint, 3)
    assert run.means["overall"] == report["overall"]
    assert 0 < report["latency_ms"]["median"] <= report["latency_ms"]["max"]
    answer = storing.answers(run)["ru-01"]
    assert answer.stages["lexical"] == answer.ranking == report["queries"][0]["ranking"]
    assert set(answer.fragments) == set(answer.ranking) == {"101", "102", "103"}
    for change in (lambda: Trace.objects.update(slot="x"), Trace.objects.all().delete):
        with pytest.raises(IntegrityError), transaction.atomic():
            change()


def test_no_run_starts_before_the_baseline_or_for_an_annotator(team):
    release = freeze_and_hold(team, approved(team))
    for step in (
        lambda actor: runs.start(actor, release, systems.current()),
        lambda actor: runs.upload(actor, release, "mine", GOOD),
    ):
        with pytest.raises(Conflict, match="before its baseline"):
            step(team.engineer)
        with pytest.raises(Forbidden):
            step(team.owner)
    assert not Run.objects.exists()


def test_a_failed_search_saves_no_run(team, shallow):
    drop_indexes()
    job = runs.start(team.engineer, shallow, systems.current())
    assert "The search for ru-01 failed" in runs.pending(shallow).get().error
    assert (runs.of_job(job), shallow.runs.count()) == (None, 1)


def test_a_run_is_saved_once_however_often_it_is_asked_for_or_its_job_runs(team, shallow):
    with transaction.atomic():
        job = runs.start(team.engineer, shallow, systems.current())
        assert runs.start(team.engineer, shallow, systems.current()) == job
    Job.objects.filter(pk=job.pk).update(state="queued")
    jobs.run(job.pk)
    assert runs.upload(team.engineer, shallow, "mine", GOOD) == runs.upload(None, shallow, "mine", GOOD)
    assert shallow.runs.count() == 3


def test_an_uploaded_run_is_scored_through_aliases_and_is_no_system(team, shallow):
    run = runs.upload(team.engineer, shallow, "theirs", {"ru-01": ["x", "9-1", *map(str, range(200, 400))]})
    ru, ky = run.report()["queries"]
    assert (ru["measures"]["RR@10"], ru["ranking"][:2], len(ru["ranking"])) == (0.5, ["x", "101"], 100)
    assert (ky["measures"]["RR@10"], ky["misses"][0]["cause"]) == (0, "not_found")
    assert "theirs" not in [version.system.name for version in systems.latest()]


@pytest.mark.parametrize(
    ("name", "rankings", "cause"),
    [
        ("a b", GOOD, "Latin letters"),
        ("mine", {**GOOD, "ru-1": ["101"]}, "no queries with these ids: 'ru-1'"),
        ("mine", {"ru-01": ["101#1", "102#1"]}, "No document of this run"),
        ("mine", {"ru-01": ["101", "1\0"]}, "invisible characters"),
    ],
)
def test_an_upload_that_would_score_zero_for_the_wrong_reason_is_refused(
    team, shallow, name, rankings, cause
):
    with pytest.raises(Refused, match=cause):
        runs.upload(team.engineer, shallow, name, rankings)
    assert shallow.runs.count() == 1


def test_a_miss_knows_what_the_corpus_lacks(team, inline):
    report = baselines.of(team.freeze(approved(team, ["101", "555", "007", "a.pdf"]))).report()
    causes = {miss["code"]: miss["cause"] for miss in report["queries"][0]["misses"]}
    assert causes == {"555": "not_in_corpus", "007": "no_text", "a.pdf": "not_found"}


def test_systems_tried_counts_versions_and_files_not_repeats(team, shallow):
    measured(team, shallow)
    assert runs.tried(shallow) == 1
    measured(team, shallow, systems.save(team.engineer, "lexical", "lexical", {"heading": 3}))
    runs.upload(team.engineer, shallow, "mine", GOOD)
    runs.upload(team.engineer, shallow, "mine", {"ru-01": ["101"]})
    assert runs.tried(shallow) == 4


def test_the_history_of_a_set_does_not_say_which_systems_were_run(team, shallow):
    before = history.events(team.owner, shallow.set).count()
    measured(team, shallow)
    assert history.events(team.owner, shallow.set).count() == before
    assert (
        list(AuditEvent.objects.filter(action__startswith="run.").values_list("actor", flat=True))
        == [team.engineer.pk] * 2
    )


def test_rescoring_searches_new_queries_and_gives_an_upload_no_overall_figure(team, shallow):
    uploaded = runs.upload(team.engineer, shallow, "mine", GOOD)
    replace_the_russian_query(team, shallow)
    later = team.freeze(shallow.set)
    searched, stuck = later.runs.get(origin=baselines.of(shallow)), later.runs.get(origin=uploaded)
    assert (searched.is_baseline, searched.report()["overall"]["RR@10"]) == (False, 1)
    assert searched.results[0]["ranking"][0] == "103"

    report = stuck.report()
    assert (stuck.complete, report["overall"], report["unsearched"]) == (False, None, ["ru-01"])
    assert [(query["id"], query["measures"]["RR@10"]) for query in report["queries"]] == [("ky-01", 0.5)]
    with pytest.raises(Refused, match="unsearched"):
        comparing.compare([searched, stuck])
    with pytest.raises(Conflict, match="unsearched"):
        runs.trec(stuck)


def test_rescoring_never_mixes_answers_from_two_corpora(team, shallow):
    replace_the_russian_query(team, shallow)
    load([act("104", "Статья 1. Такси\nЛицензия на такси.")])
    later = team.freeze(shallow.set)
    assert later.runs.get(is_baseline=False).report()["unsearched"] == ["ru-01"]


def test_rescoring_matches_queries_by_wording_and_not_by_slot(team, inline):
    laws = team.new_set(quotas={"ru": 2})
    wordings = {WORDINGS["ru"]: "101", "срок лицензии на такси": "103"}

    def fill(slots):
        for slot, (wording, code) in zip(slots, wordings.items(), strict=True):
            team.approve(slot, wording, [code])

    fill(laws.slots.all())
    run = runs.upload(None, team.freeze(laws), "mine", {"ru-01": ["101"], "ru-02": ["102", "103"]})
    for query in laws.queries.all():
        drafting.withdraw(team.admin, query, query.revision, "Перестановка.")
    fill(laws.slots.reverse())
    rescored = team.freeze(laws).runs.get(origin=run)
    assert [(q["id"], q["measures"]["RR@10"]) for q in rescored.report()["queries"]] == [
        ("ru-01", 0.5),
        ("ru-02", 1),
    ]


def test_each_run_is_carried_to_each_later_release_once(team, shallow):
    first = baselines.of(shallow)
    replace_the_russian_query(team, shallow)
    second = team.freeze(shallow.set)
    replace_the_russian_query(team, second, "лицензия на такси")
    third = team.freeze(shallow.set)
    assert runs.of_job(runs.rescore(team.engineer, first, third)) == third.runs.get(origin=first)
    assert list(third.runs.values_list("origin", flat=True)) == [None, first.pk, baselines.of(second).pk]
    with pytest.raises(Refused, match="only on a later release"):
        runs.rescore(team.engineer, baselines.of(third), shallow)
    with pytest.raises(Refused, match="different releases"):
        comparing.compare([first, baselines.of(third)])


def test_a_comparison_points_out_a_changed_corpus(team, shallow):
    baseline, uploaded = baselines.of(shallow), runs.upload(None, shallow, "mine", GOOD)
    assert not comparing.compare([baseline, measured(team, shallow), uploaded])["corpus_changed"]
    load([act("104", "Статья 1. Такси\nЛицензия на такси.")])
    assert comparing.compare([baseline, measured(team, shallow)])["corpus_changed"]
    with pytest.raises(Refused, match="different runs"):
        comparing.compare([baseline, baseline])
