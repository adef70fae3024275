from core.models import Derived
from evaluation import baselines, comparing, overviews, runs


def test_pages_hold_every_query_once_with_the_worst_first_and_come_back_when_forgotten(shallow, monkeypatch):
    monkeypatch.setattr(overviews, "PAGE", 1)
    run = runs.upload(None, shallow, "mine", {"ru-01": ["101"], "ky-01": ["008", "007"]})
    ru, ky = run.report()["queries"]
    for _ in range(2):
        order = overviews.of(run)["worst_first"]
        assert (order, overviews.page(run, 0), overviews.page(run, 2)) == (["ky-01", "ru-01"], [ky], [])
        Derived.objects.all().delete()
        assert overviews.query(run, order, "ru-01") == ru


def test_a_kept_comparison_is_that_of_its_own_runs_and_still_counts_later_tries(shallow):
    base, run = baselines.of(shallow), runs.upload(None, shallow, "mine", {"ru-01": ["101"]})
    first = comparing.compare([base, run])
    runs.upload(None, shallow, "other", {"ky-01": ["007"]})
    assert comparing.compare([base, run]) == first | {"systems_tried": 3}
    assert comparing.compare([run, base])["runs"][0]["overall"]["RR@10"]["difference"] == 0.5
    assert list(comparing.compare([base, run], ["AP"])["runs"][0]["overall"]) == ["AP"]
