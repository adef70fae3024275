import json

from annotation import drafting, importing
from annotation.guide_format import GuideFile, Record
from annotation.models import Query
from tests.api.calling import SET, Api, error
from tests.pages.checks import nothing_changes
from tests.team import WORDINGS, fresh

QUERIES = f"{SET}queries/"
NEED = {"need": "Сколько дней отдыха", "origin": "real_user", "kind": "situation", "law": "in_force"}


def test_a_draft_is_written_in_steps_and_its_lock_fills_the_pool(team, laws):
    api = Api(team.owner)
    made = api.post(QUERIES, slot="ru-01", wording=WORDINGS["ru"])
    assert (made.status_code, made.json()["state"]) == (201, "draft")
    url = f"{QUERIES}{made.json()['id']}/"
    assert error(api.patch(url, revision=1, lock=True)) == (400, "refused")
    api.patch(url, revision=1, **NEED)
    assert error(api.patch(url, revision=1, public_only=True)) == (409, "conflict")
    locked = api.patch(url, revision=2, public_only=True, lock=True).json()
    assert locked.items() >= {**NEED, "wording": WORDINGS["ru"], "state": "judging"}.items()
    assert api.get(QUERIES, {"state": "judging", "language": "ru"}).json()["results"] == [locked]
    assert Query.objects.get().candidates.exists()


def test_personal_data_is_refused_and_a_warning_is_answered_by_its_key(team, laws):
    api = Api(team.owner)
    with nothing_changes():
        assert error(api.post(QUERIES, slot="ru-01", wording="ПИН 12345678901234")) == (400, "refused")
        warned = api.post(QUERIES, slot="ru-01", wording=WORDINGS["ky"])
    assert error(warned) == (400, "unanswered")
    keys = [line.split()[0] for line in warned.json()["detail"].splitlines()]
    made = api.post(QUERIES, slot="ru-01", wording=WORDINGS["ky"], answered=keys).json()
    assert api.patch(f"{QUERIES}{made['id']}/", revision=1, kind="topic").status_code == 200


def test_locked_wording_never_changes_and_a_new_need_voids_the_sign_off(team, approved):
    api, other, url = Api(team.owner), Api(team.superuser), f"{QUERIES}{approved.pk}/"
    with nothing_changes():
        assert error(api.patch(url, revision=approved.revision, wording="другой запрос")) == (400, "refused")
        assert error(other.patch(url, revision=approved.revision, law="either")) == (403, "forbidden")
    assert api.patch(url, revision=approved.revision, law="either").json()["state"] == "judging"
    assert not approved.sign_offs.filter(voided_at=None).exists()


def test_no_call_approves_a_query(team, agreed):
    for person in (team.owner, team.reviewer, team.superuser):
        api, url = Api(person), f"{QUERIES}{agreed.pk}/"
        with nothing_changes():
            assert error(api.patch(url, revision=agreed.revision, state="approved")) == (400, "invalid")
            assert error(api.post(QUERIES, slot="ky-01", wording="суу", state="approved")) == (400, "invalid")
            api.patch(url, revision=agreed.revision, lock=True)


def test_withdrawing_keeps_the_record_and_opens_the_slot(team, locked):
    url, body = f"{QUERIES}{locked.pk}/withdraw/", {"revision": locked.revision, "reason": "Ответа нет."}
    assert error(Api(team.third).post(url, **body)) == (403, "forbidden")
    api = Api(team.owner)
    assert error(api.post(QUERIES, slot="ru-01", wording="срок лицензии")) == (409, "conflict")
    assert api.post(url, **body).json()["withdrawal_reason"] == "Ответа нет."
    api.post(QUERIES, slot="ru-01", wording="срок лицензии")
    assert [query["state"] for query in api.get(QUERIES).json()["results"]] == ["withdrawn", "draft"]


def test_a_query_is_found_only_under_its_own_set(team, locked):
    team.new_set("other")
    assert error(Api(team.owner).get(f"/api/v1/sets/other/queries/{locked.pk}/")) == (404, "not_found")


def test_a_blind_reviewer_is_shown_no_verdict_nor_a_reason_that_may_name_one(team, blind):
    drafting.withdraw(team.owner, blind, fresh(blind).revision, "Подходит только a.pdf.")
    for url in ("/api/v1/sets/blind/queries/", f"/api/v1/sets/blind/queries/{blind.pk}/"):
        assert "a.pdf" in Api(team.owner).get(url).text
        for person in (team.reviewer, team.superuser):
            shown = Api(person).get(url).text
            assert not [word for word in ("a.pdf", "relevant", '"101"', "rank") if word in shown]


def test_imported_labels_stay_hidden(team, laws):
    importing.import_queries(None, laws.slug, GuideFile([Record("ru-01", "ru", WORDINGS["ru"], ["a.pdf"])]))
    [query] = Api(team.owner).get(QUERIES).json()["results"]
    assert query["wording"] == WORDINGS["ru"]
    assert "a.pdf" not in json.dumps(query)
