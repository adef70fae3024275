import io
import zipfile

from annotation import bundle
from tests.annotation.records import content


def test_the_same_content_gives_the_same_bytes_at_any_time(release):
    manifest = release.read_json(bundle.MANIFEST)
    rebuilt = bundle.build(manifest, release.read_json(bundle.EVIDENCE), "")
    assert rebuilt == {name: content(release, name) for name in release.files.values_list("name", flat=True)}
    members = zipfile.ZipFile(io.BytesIO(rebuilt[bundle.BUNDLE])).infolist()
    assert {member.date_time for member in members} == {(1980, 1, 1, 0, 0, 0)}


def test_a_diff_names_slots_that_came_went_or_changed_and_no_other():
    def query(slot, wording):
        return {"id": slot, "query": wording, "verdicts": []}

    earlier = [query("ru-01", "а"), query("ru-02", "б"), query("ky-01", "в")]
    later = [query("ru-01", "а"), query("ru-02", "г"), query("ru-03", "д")]
    assert {change["id"]: change["fields"]["query"] for change in bundle.changes(earlier, later)} == {
        "ru-02": {"before": "б", "after": "г"},
        "ru-03": {"before": None, "after": "д"},
        "ky-01": {"before": "в", "after": None},
    }
