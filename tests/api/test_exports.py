import hashlib

from annotation import exporting, review, sets
from annotation.exchange.exports import WRITERS
from tests.api.calling import Api, error
from tests.evaluation.releases import URL


def test_an_export_is_the_same_bytes_whatever_happens_to_the_set(team, approved, release):
    api = Api(team.engineer)
    before = {name: write(exporting.released(release)) for name, write in WRITERS.items()}
    approved.refresh_from_db()
    review.reopen(team.admin, approved, approved.revision, "Нашёлся ещё один акт.")
    release.set.title = "Другое название"
    sets.save_set(team.admin, release.set, sets.quotas_of(release.set))
    for name, content in before.items():
        response = api.get(f"{URL}export/{name}")
        assert (response.content, response["ETag"]) == (content, f'"{hashlib.sha256(content).hexdigest()}"')
        assert response["Content-Disposition"] == f'attachment; filename="laws-v1-{name}"'
    assert error(api.get(f"{URL}export/other.csv")) == (404, "not_found")
    assert error(Api(team.reviewer).get(f"{URL}export/labels.xlsx"))[0] == 403
