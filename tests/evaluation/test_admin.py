from evaluation import baselines
from tests.evaluation.releases import approved


def test_even_a_superuser_only_reads_runs(team, client):
    run = baselines.of(team.freeze(approved(team)))
    client.force_login(team.superuser)
    assert "laws v1" in client.get("/admin/evaluation/run/").text
    assert "RR@10 1.000" in client.get(f"/admin/evaluation/run/{run.pk}/change/").text
    assert "baseline.saved" in client.get(f"/admin/evaluation/run/{run.pk}/history/", follow=True).text
    for action in ("add", f"{run.pk}/change", f"{run.pk}/delete"):
        assert client.post(f"/admin/evaluation/run/{action}/", {"post": "yes"}).status_code == 403
