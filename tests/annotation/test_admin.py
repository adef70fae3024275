import html
import re

import pytest
from django.contrib import admin

from annotation import drafting, review, sets
from annotation.models import Query, RelevanceSet, SignOff
from core.models import AuditEvent
from tests.admin_pages import browser, form_values, save, url
from tests.annotation.records import everything
from tests.team import fresh

ADD_SET, SLOTS = "/admin/annotation/relevanceset/add/", "/admin/annotation/slot/"


@pytest.fixture
def client(people):
    return browser(people.superuser)


def every_page(client):
    """The text of every list and every record that the admin shows to this person."""
    pages = []
    for model in admin.site._registry:
        pages.append(client.get(f"/admin/{model._meta.app_label}/{model._meta.model_name}/"))
        pages += [client.get(url(record), follow=True) for record in model.objects.all()]
    assert {page.status_code for page in pages} == {200}
    return html.unescape("".join(page.text for page in pages))


def test_a_new_set_offers_25_russian_and_25_kyrgyz_queries(client, people):
    save(client, ADD_SET, slug="laws", title="Законы")
    laws = RelevanceSet.objects.get()
    assert (sets.quotas_of(laws), laws.slots.count()) == ({"ru": 25, "ky": 25}, 50)
    event = AuditEvent.objects.get(chain=laws.chain, action="set.created")
    assert (event.action, event.actor) == ("set.created", people.superuser)


def test_a_new_set_may_leave_a_language_out(client):
    save(client, ADD_SET, slug="laws", title="Законы", **{"quotas-0-size": 2, "quotas-1-language": ""})
    assert sets.quotas_of(RelevanceSet.objects.get()) == {"ru": 2}


def test_a_set_changes_its_quotas_but_not_its_short_name(client, laws):
    save(client, url(laws), slug="other", blind="on", **{"quotas-0-size": 3, "quotas-1-size": 0})
    laws.refresh_from_db()
    assert (laws.slug, laws.blind, sets.quotas_of(laws)) == ("laws", True, {"ru": 3})
    assert AuditEvent.objects.last().action == "set.changed"


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ({"quotas-0-size": 0, "quotas-1-size": 0}, "from 1 to"),
        ({"quotas-1-language": "ru"}, "duplicate"),
        ({"title": "звоните 0555123456"}, "phone number"),
    ],
)
def test_a_refused_new_set_keeps_what_was_typed_and_writes_nothing(client, typed, problem):
    before = everything()
    page = save(client, ADD_SET, **{"slug": "laws", "title": "Законы"} | typed)
    assert (problem in page.text, form_values(page)["slug"], everything()) == (True, ["laws"], before)


def test_a_quota_cannot_be_lowered_past_a_query(client, laws, locked):
    before = everything()
    page = save(client, url(laws), title="Другое", **{"quotas-0-size": 0})
    assert "ru-01 is past the new quota" in page.text
    assert (form_values(page)["title"], everything()) == (["Другое"], before)


def test_a_slot_is_assigned_from_its_page(client, team, laws):
    slot = laws.slots.first()
    assert url(slot) in client.get(SLOTS).text
    save(client, url(slot), owner=team.owner.pk, reviewer=team.reviewer.pk)
    assigned = [(slot.owner, slot.reviewer) for slot in laws.slots.all()]
    assert assigned == [(team.owner, team.reviewer), (None, None)]
    assert AuditEvent.objects.filter(action="slot.assigned", actor=team.superuser).count() == 1


def test_a_refused_assignment_keeps_what_was_chosen_and_writes_nothing(client, team, laws):
    slot = team.draft(laws.slots.get(language="ky")).slot
    before = everything()
    page = save(client, url(slot), owner=team.third.pk, reviewer=team.owner.pk)
    assert page.text.count("never owned the query") == 1
    assert (form_values(page)["owner"], everything()) == ([str(team.third.pk)], before)


def test_a_stale_page_does_not_undo_a_review_taken_meanwhile(client, team, submitted):
    address = url(submitted.slot)
    stale = form_values(client.get(address))
    team.agree(submitted)
    assert "changed after you opened" in client.post(address, stale | {"owner": team.third.pk}).text
    assert fresh(submitted).slot.reviewer == team.reviewer


def test_a_new_owner_named_in_the_admin_gets_the_query_back_to_confirm(client, team, agreed):
    save(client, url(agreed.slot), owner=team.third.pk)
    assert (fresh(agreed).state, {c.first for c in agreed.candidates.all()}) == ("judging", {""})


def test_the_people_of_an_approved_query_cannot_be_changed(client, team, approved):
    assert "Reopen it" in save(client, url(approved.slot), reviewer=team.superuser.pk).text


def test_every_filter_on_offer_works(client, team, release):
    team.new_set("other")
    links = set()
    for model in admin.site._registry:
        listing = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        offered = re.findall(r'href="\?(\w+)=([^"]*)"', client.get(listing).text)
        links |= {f"{listing}?{name}={value}" for name, value in dict(offered).items()}
        links |= {url(record, "history") for record in model.objects.all()[:1]}
    assert len(links) > 20
    for link in links:
        page = client.get(link, follow=True)
        assert (link, page.status_code, "e" in page.wsgi_request.GET) == (link, 200, False)


def test_no_admin_url_approves_a_query_or_changes_a_record(client, team, approved, release):
    query = team.judge(team.owner, approved, "102", "not_relevant", reason="shares_words")
    before = everything()
    forged = {"state": "approved", "digest": "", "sha256": "", "action": "delete_selected", "post": "yes"}
    for record in (query, SignOff.objects.first(), release, AuditEvent.objects.last()):
        listing = url(record).removesuffix(f"{record.pk}/change/")
        for address in (url(record), url(record, "delete"), f"{listing}add/"):
            assert client.post(address, forged).status_code == 403
        client.post(listing, forged | {"index": 0, "_selected_action": record.pk})
        client.post(listing, forged | {"_save": 1, "form-0-id": record.pk, "form-0-state": "approved"})
    for model in ("judgment", "candidate", "retrieval", "releasefile"):
        assert client.get(f"/admin/annotation/{model}/").status_code == 404
    save(client, url(query.slot), state="approved")
    assert everything() == before


def test_the_admin_shows_no_proposal_hit_or_rank(client, team, laws, locked):
    draft = team.draft(laws.slots.get(language="ky"))
    Query.objects.filter(pk=draft.pk).update(proposals=["proposed-code"])
    text = every_page(client)
    assert draft.need in text
    assert [word for word in ("proposed-code", "101#", "007#", '"rank"', '"hits"') if word in text] == []
    for probe in ("proposals__icontains=p", "closest_articles__icontains=1", "candidates__code=101"):
        assert client.get(f"/admin/annotation/query/?{probe}").status_code == 400


def test_blind_verdicts_are_hidden_from_an_admin_who_could_yet_review_them(client, team, blind):
    query = team.sign(team.agree(blind))
    review.reopen(team.owner, query, query.revision, "Ошибка")
    drafting.withdraw(team.owner, query, fresh(query).revision, "Ничего не подходит")
    telling = ["not_relevant", "Ничего не подходит", SignOff.objects.get().digest[:12]]
    text = every_page(client)
    assert [word for word in telling if word in text] == []
    assert client.get("/admin/annotation/signoff/?content__contains=relevant").status_code == 400
    text = every_page(browser(team.admin))
    assert [word for word in telling if word in text] == telling
