"""The test client raises whatever a view does, so a 500 fails each of these."""

from urllib.parse import quote

import pytest

from annotation.forms.steps import STEPS
from annotation.models import Retrieval
from search.models import Edition
from tests.pages.checks import NEED, nothing_changes

HUGE = str(10**30)
ODD = ["", "\0", HUGE, "-1", "²", "\xad\u0301", "nan", "я" * 11_000]


def variations(good):
    """The form with nothing in it, and with each field odd in turn."""
    return [{}, *(good | {name: value} for name in good for value in ODD)]


def test_an_id_that_names_nothing_is_404(superuser):
    paths = ["slots/N/", "slots/N/check/", "read/N/", "editions/N/around/", "jobs/N/retry/", "systems/N/"]
    paths += ["systems/N/switch/", "new-system/N/", "read/N/cutting/"]
    paths += [f"queries/N/{tail}" for tail in ("", "draft/", "judge/", "pool/", "submit/")]
    paths += [f"sets/N/{tail}" for tail in ("", "settings/", "releases/", "history/", "releases/N/")]
    for path in [*paths, "candidates/N/"]:
        for key in ("0", HUGE, "%00"):
            assert superuser.post(f"/{path.replace('N', key)}").status == 404, (path, key)


def test_an_odd_filter_or_page_number_still_gives_the_page(superuser, locked):
    filters = {"/sets/laws/": "page state", "/jobs/": "page state", "/corpus/": "page"}
    filters |= {
        "/sets/laws/history/": "page slot who what since",
        f"/queries/{locked.pk}/judge/": "candidate",
    }
    for url, names in filters.items():
        for value in [*ODD[:-1], f"ru-{HUGE}", "0001-01-01", "9999-12-31"]:
            for name in names.split():
                assert superuser.open(f"{url}?{name}={quote(value)}").status == 200, (url, name, value)


@pytest.mark.parametrize("part", ["around", "before", "matches", "reader"])
def test_the_reader_answers_or_refuses(team, owner, part):
    url = f"/editions/{Edition.objects.first().pk}/{part}/"
    sent = variations({"terms": "отпуск", "find": "", "article": "1", "position": "0"})
    assert {owner.post(url, **data).status for data in sent} == {200, 400}


def test_an_odd_draft_is_refused(superuser, slot):
    with nothing_changes():
        for data in variations(
            {"wording": "срок отпуска", "need": "", "revision": "", "law": "", "answered": ""}
        ):
            assert superuser.post(f"/slots/{slot.pk}/", lock="", **data).status == 400, data
            assert superuser.post(f"/slots/{slot.pk}/check/", **data).status == 200, data


def test_an_odd_step_is_refused_with_a_reason(team, superuser, slot):
    query = team.lock(slot, by=team.superuser)
    good = {**NEED, "purpose": "short", "verdict": "relevant", "seen": 0, "revision": query.revision}
    good |= {"candidate_id": query.candidates.first().pk, "retrieval": Retrieval.objects.get().pk}
    good |= {"text": "Текст", "code": "101", "shown": "0"}
    with nothing_changes():
        assert superuser.step(query, "approve").status == 404
        for name, step in STEPS.items():
            sent = [good | {field: "\0"} for field in step.base_fields]
            sent += [good | {"revision": HUGE, "candidate_id": HUGE, "retrieval": HUGE}, {}]
            for data in sent:
                page = superuser.post(f"/queries/{query.pk}/{name}/", **data)
                assert page.status in (400, 403, 404, 409), (name, data)
                explained = "alert" in page.attribute("role") or "errorlist" in page.html
                assert explained or page.status == 404, (name, data)


def test_an_odd_verdict_is_refused_in_json(owner, locked):
    url = f"/candidates/{locked.candidates.first().pk}/verdict/"
    good = {"user": owner.user.pk, "revision": locked.revision, "seen": 0, "verdict": "relevant"}
    with nothing_changes():
        for name in [*good, "reason", "evidence"]:
            for value in ODD[1:]:
                reply = owner.post(url, **good | {name: value})
                assert reply.status in (400, 401, 409), (name, value)
                assert reply.json()["problems"]


def test_an_odd_assignment_set_freeze_or_system_is_refused(superuser, slot):
    me = superuser.user.pk
    forms = {  # The fields to vary, and one fault that keeps a harmless variation from being saved.
        "/sets/laws/": ({"slots": slot.pk}, {"owner": me, "reviewer": me}),
        "/new-set/": ({"title": "Набор", "slug": "new", "pool_depth": 10}, {"quota_ru": 0, "quota_ky": 0}),
        "/sets/laws/settings/": ({"quota_ru": 1, "quota_ky": 1}, {"title": "a@example.org", "pool_depth": 1}),
        "/sets/laws/releases/": ({"number": 1}, {}),
        "/new-system/lexical/": ({"name": "new", "title": 0}, {"heading": 0, "text": 0}),
    }
    with nothing_changes():
        for url, (good, fixed) in forms.items():
            for data in variations(good):
                refused = superuser.post(url, **data, **fixed)
                assert refused.status in (400, 409), (url, data)


def test_an_odd_search_is_answered_or_refused(team, engineer):
    sent = variations({"text": "отпуск", "system": "lexical"})
    assert {engineer.post("/search/", **data).status for data in sent} <= {200, 400}
