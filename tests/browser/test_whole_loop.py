"""From an empty set to a downloaded baseline, on the real acts. Annotators use the keyboard alone."""

import hashlib
import io
import json
import zipfile

import requests
from playwright.sync_api import expect

from annotation import verification
from annotation.models import Query
from core import tokens
from tests.store import settle

QUERIES = {
    "ru": {
        "wording": "сколько дней отпуска положено работнику в год",
        "need": "Какова продолжительность ежегодного оплачиваемого отпуска.",
        "short": "ежегодный отпуск",
        "legal": "продолжительность основного трудового отпуска",
        "answer": "230021083",
        "link": "https://cbd.minjust.gov.kg/3-45/edition/25298/ru",
    },
    "ky": {
        "wording": "уурулук кылган адамга кандай жаза берилет",
        "need": "Уурдоо үчүн кандай кылмыш-жаза жоопкерчилиги каралган.",
        "short": "уурдоо",
        "legal": "бөтөн мүлктү жашыруун уурдоо",
        "answer": "112309",
        "link": "3-38",
    },
}


def make_and_assign_a_set(admin):
    page = admin.page
    page.get_by_role("link", name="New set").click()
    page.get_by_label("Title").fill("Законы")
    page.get_by_label("Short name").fill("laws")
    page.get_by_label("Quota: Russian").fill("1")
    page.get_by_label("Quota: Kyrgyz").fill("1")
    page.get_by_role("button", name="Save").click()
    for slot, owner, reviewer in (("ru-01", "owner", "reviewer"), ("ky-01", "reviewer", "owner")):
        page.get_by_role("checkbox", name=slot).check()
        page.get_by_label("Owner").select_option(label=owner)
        page.get_by_label("Reviewer").select_option(label=reviewer)
        page.get_by_role("button", name="Assign", exact=True).click()
        admin.sees(f"{owner} → {reviewer}")


def write_and_judge(seat, query):
    def key_for(code):
        return "C" if code == query["answer"] else "Q"

    def judge_what_is_new():
        settle()
        seat.page.reload()
        if seat.page.locator("a.large[href$='/judge/']").count():
            seat.enter("a.large").judge_all(key_for)
            seat.enter()

    seat.page.goto("/next/")
    seat.type("[name=wording]", query["wording"]).type("[name=need]", query["need"])
    for choice in ("origin", "kind", "law"):
        seat.tick(f"[name={choice}]")
    seat.tick("[name=public_only]").enter("[name=lock]")
    first_pool = seat.judge_all(key_for)
    assert len(first_pool) == len(set(first_pool)) == 10
    seat.enter()

    seat.type("#add-code", query["link"]).enter()
    assert seat.candidate == query["answer"]  # The alias led to the act itself.
    seat.key("C").enter()
    for purpose in ("short", "legal"):
        seat.type(f"[data-purpose={purpose}] [name=text]", query[purpose]).enter()
        judge_what_is_new()
    expect(seat.page.locator("[data-purpose=key_terms] [name=text]")).not_to_have_value("")
    seat.enter("[data-purpose=key_terms] [name=text]")
    judge_what_is_new()
    seat.enter("button:text('I have checked')")
    seat.enter("button:text('Submit for review')").sees("The query is submitted for review.")


def review_with_a_dispute(reviewer, owner, query):
    reviewer.page.goto("/next/")
    assert reviewer.candidate == query["answer"]
    reviewer.sees("Owner: Relevant").key("V", "2").enter()
    reviewer.sees("1 dispute is open.")
    expect(reviewer.page.get_by_role("button", name="Sign off")).to_be_disabled()
    reviewer.type(".dispute textarea", "Не вижу здесь ответа.").enter(".dispute button:text('Send')")

    owner.page.goto("/next/")
    owner.sees("Не вижу здесь ответа.")
    owner.type(".dispute textarea", "Он в указанной статье.").enter(".dispute button:text('Send')")

    reviewer.page.goto("/next/")
    reviewer.sees("Он в указанной статье.").enter("button:text('I now say relevant')")
    for confirmation in ("wording", "language", "completeness"):
        reviewer.tick(f"[name=confirmed][value={confirmation}]")
    reviewer.enter("button:text-is('Sign off')").sees("The query is approved.")


def test_two_people_take_a_set_from_need_to_release(real_acts, sit, site):
    admin, one, other = sit("admin"), sit("owner"), sit("reviewer")
    make_and_assign_a_set(admin)
    write_and_judge(one, QUERIES["ru"])
    review_with_a_dispute(other, one, QUERIES["ru"])
    write_and_judge(other, QUERIES["ky"])
    review_with_a_dispute(one, other, QUERIES["ky"])
    assert list(Query.objects.values_list("state", flat=True)) == ["approved", "approved"]

    admin.page.goto("/")
    admin.page.get_by_role("link", name="Ready to freeze").click()
    admin.page.get_by_role("button", name="Freeze").click()
    admin.sees("Recall@10")  # It appears by itself once the worker has saved the baseline.

    def download(name):
        headers = {"Authorization": f"Bearer {token}"}
        response = requests.get(f"{site}/api/v1/sets/laws/releases/1/{name}", headers=headers, timeout=30)
        response.raise_for_status()
        assert response.headers["ETag"] == f'"{hashlib.sha256(response.content).hexdigest()}"'
        return response.content

    token = tokens.create(None, real_acts.engineer)
    bundle, released = download("bundle.zip"), download("relevance-set.json")
    admin.sees(hashlib.sha256(bundle).hexdigest())
    assert verification.verify(bundle) == json.loads(download(""))
    assert zipfile.ZipFile(io.BytesIO(bundle)).read("relevance-set-v1.json") == released
    assert json.loads(released) == [
        {
            "id": f"{code}-01",
            "language": code,
            "query": q["wording"],
            "relevant_document_codes": [q["answer"]],
        }
        for code, q in QUERIES.items()
    ]
    for scored, query in zip(json.loads(download("baseline.json"))["queries"], QUERIES.values(), strict=True):
        assert scored["measures"]["RR@10"] == 1 / (scored["ranking"].index(query["answer"]) + 1)
