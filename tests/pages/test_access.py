import re

from django.urls import resolve

from core.models import Job
from evaluation import runs
from evaluation.models import Run
from search.models import Edition, Fragment
from tests.evaluation.releases import client_of
from tests.pages.browsing import Browser
from tests.pages.checks import nothing_changes, routes
from tests.team import WORDINGS, person

EVERYONE = {"owner", "admin", "engineer"}
INSIDERS, ENGINEERS, ADMINS = {"owner", "admin"}, {"engineer", "admin"}, {"admin"}
PUBLIC = {"healthz", "setup", "join", "login", "logout", "set_language"}
PUBLIC |= {"mfa_authenticate", "forgotten", "reset", "oidc", "oidc-callback"}


def pages(query):
    """Each URL, with who may open it."""
    own = [f"/queries/{query.pk}/{tail}" for tail in ("", "draft/", "judge/", "pool/", "submit/")]
    work = [*own, f"/slots/{query.slot_id}/", f"/candidates/{query.candidates.first().pk}/"]
    common = [
        "/",
        "/guide/",
        "/next/",
        "/sets/",
        "/sets/laws/",
        "/sets/laws/releases/",
        "/accounts/password/",
        "/accounts/tokens/",
        "/accounts/security/",
    ]
    common += ["/sets/laws/relevance-set-v1.template.json", f"/read/{Fragment.objects.first().pk}/"]
    tuning = ["/systems/lexical/", "/new-system/lexical/", f"/read/{Fragment.objects.first().pk}/cutting/"]
    run = f"runs/{Run.objects.values_list('pk', flat=True).first() or 1}/"
    tuning += [f"/sets/laws/releases/1/{tail}" for tail in (run, f"{run}tuning/", "queries/ru-01/")]
    tuning += ["/sets/laws/releases/1/compare/?" + "&".join(f"run={run.pk}" for run in Run.objects.all())]
    return {
        **dict.fromkeys([*tuning, "/status/"], ENGINEERS),
        **dict.fromkeys(common, EVERYONE),
        **dict.fromkeys([*work, "/sets/laws/history/"], INSIDERS),
        **dict.fromkeys(["/search/", "/corpus/", "/systems/", "/jobs/", "/sets/laws/releases/1/"], ENGINEERS),
        **dict.fromkeys(["/import-set/", "/sets/laws/import/", "/sets/laws/members/"], ADMINS),
        f"/people/{query.slot.owner_id}/recovery/": ADMINS,
        **dict.fromkeys(["/new-set/", "/people/", "/sets/laws/team/", "/sets/laws/settings/"], ADMINS),
    }


def actions(query):
    """The URLs that take only a POST."""
    return [
        f"/slots/{query.slot_id}/check/",
        f"/candidates/{query.candidates.first().pk}/verdict/",
        f"/editions/{Edition.objects.first().pk}/outline/",
        f"/jobs/{Job.objects.first().pk}/retry/",
        "/corpus/rebuild/",
        "/corpus/upload/",
        "/invitations/1/revoke/",
        "/accounts/security/totp/",
        "/accounts/tokens/1/revoke/",
        "/systems/lexical/switch/",
    ]


def test_these_tests_know_every_page(locked):
    """The API's URLs and the admin's have walks of their own, which take whatever is there."""
    walked = {resolve(url.partition("?")[0]).url_name for url in [*pages(locked), *actions(locked)]}
    names = {name for route, name in routes() if not route.startswith(("api/", "admin/"))}
    assert walked == names - PUBLIC


def test_each_page_opens_for_its_roles_alone(owner, admin, engineer, approved, release):
    runs.upload(None, release, "mine", {"ru-01": ["101"]})
    for url, allowed in pages(approved).items():
        statuses = {who.user.username: who.open(url).status for who in (owner, admin, engineer)}
        assert statuses == {name: 200 if name in allowed else 403 for name in EVERYONE}, url


def test_a_stranger_or_a_deactivated_person_is_sent_to_log_in(team, superuser, locked):
    team.superuser.is_active = False
    team.superuser.save()
    with nothing_changes():
        for browser in (Browser(), superuser):
            for url in [*pages(locked), *actions(locked)]:
                assert browser.post(url).url.startswith("/accounts/login/"), url
                assert browser.open(url).url.startswith("/accounts/login/"), url


def test_nothing_is_done_by_get_or_without_a_csrf_token(superuser, locked):
    with nothing_changes():
        assert {superuser.open(url).status for url in actions(locked)} == {405}
        assert (
            superuser.open(f"/queries/{locked.pk}/withdraw/?revision={locked.revision}&text=x").status == 200
        )
        assert {superuser.request("post", url).status for url in [*pages(locked), *actions(locked)]} == {403}


def test_work_in_progress_is_closed_to_engineers_and_to_people_with_no_role(team, engineer, submitted):
    for browser in (engineer, Browser(person("guest"))):
        for url in [*pages(submitted), "/api/v1/sets/"]:
            assert WORDINGS["ru"] not in browser.open(url).html, url
        with nothing_changes():
            assert browser.step(submitted, "withdraw", text="Причина.").status == 403
            assert browser.post(f"/slots/{submitted.slot_id}/check/", wording=WORDINGS["ru"]).status == 403


def test_a_token_opens_no_page(team, submitted):
    api = client_of(team.superuser)
    with nothing_changes():
        assert {api.post(url).status_code for url in [*pages(submitted), *actions(submitted)]} == {302}


def test_to_an_outsider_a_set_does_not_exist(team, approved, release):
    runs.upload(None, release, "mine", {"ru-01": ["101"]})
    outsider = Browser(person("outsider", is_annotator=True, is_engineer=True))
    admins = {url for url, allowed in pages(approved).items() if allowed == ADMINS}
    verdict = {"user": outsider.user.pk, "revision": approved.revision, "seen": 0, "verdict": "relevant"}
    with nothing_changes():
        for url in [*pages(approved), *actions(approved)]:
            if re.match("/(sets/laws|slots|queries|candidates)/", url):
                replies = [outsider.post(url, **verdict), outsider.open(url)][: 1 + (url in pages(approved))]
                assert {reply.status for reply in replies} == {403 if url in admins else 404}, url
            assert not re.search(f"Laws|/laws/|{WORDINGS['ru']}", outsider.open(url).html.replace(url, "")), (
                url
            )


def test_no_page_of_the_admin_opens_for_anyone_else(team, owner, engineer, release):
    listed = [route for route, _name in routes() if route.startswith("admin/") and "(" not in route]
    urls = [
        "/" + re.sub("<.*?>", "1", route) for route in listed if not route.endswith(("login/", "logout/"))
    ]
    assert len(urls) > 50
    with nothing_changes():
        for browser in (owner, engineer, Browser()):
            for url in urls:
                reply = browser.client.get(url)
                assert reply.status_code == 403 or "/login/" in reply.headers["Location"], url
