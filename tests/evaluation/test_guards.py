import pytest
from django.db import IntegrityError, connection

from evaluation import baselines
from evaluation.models import Run
from search import systems
from tests.evaluation.releases import approved, freeze_and_hold

COLUMNS = (
    "release_id, is_baseline, version_id, corpus_fingerprint, index_fingerprint, created_at, results, content"
)


def insert(release, **fields):
    frozen = {name: getattr(release, name) for name in ("version", "corpus_fingerprint", "index_fingerprint")}
    return Run.objects.create(release=release, results=[], content=b"{}", **(frozen | fields))


def test_raw_sql_cannot_change_delete_or_replace_a_run(team):
    release = team.freeze(approved(team))
    before = baselines.of(release)
    statements = ["UPDATE evaluation_run SET is_baseline = FALSE", "DELETE FROM evaluation_run"]
    if connection.vendor == "sqlite":
        statements.append(
            f"INSERT OR REPLACE INTO evaluation_run ({COLUMNS}) SELECT {COLUMNS} FROM evaluation_run"
        )
    else:
        statements.append("TRUNCATE evaluation_run CASCADE")
    for statement in statements:
        with pytest.raises(IntegrityError, match=r"never changed|only one"), connection.cursor() as cursor:
            cursor.execute(statement)
    assert baselines.of(release) == before


def test_a_release_has_one_baseline_and_any_number_of_later_runs(team):
    release = team.freeze(approved(team))
    with pytest.raises(IntegrityError, match="only one baseline"):
        insert(release, is_baseline=True)
    insert(release, corpus_fingerprint="later")
    insert(release)
    assert [run.is_baseline for run in release.runs.all()] == [True, False, False]


def test_a_baseline_must_have_the_system_and_fingerprints_of_its_release(team):
    release = freeze_and_hold(team, approved(team))
    other = systems.save(None, "titles", "lexical", {"title": 1, "heading": 0, "text": 0})
    for fields in ({"version": other}, {"corpus_fingerprint": "x"}, {"index_fingerprint": "x"}):
        with pytest.raises(IntegrityError, match="system and corpus of the freeze"):
            insert(release, is_baseline=True, **fields)


def test_no_run_comes_before_its_own_releases_baseline(team):
    team.freeze(approved(team, slug="other"))
    release = freeze_and_hold(team, approved(team))
    with pytest.raises(IntegrityError, match="before the baseline"):
        insert(release)
