from playwright.sync_api import expect

from annotation.models import Slot
from tests.store import settle
from tests.team import PASSWORD


def test_an_invited_person_joins_and_finds_the_slots_that_were_shared_out(people, sit):
    people.new_set(quotas={"ky": 5})
    admin = sit("admin").page
    admin.get_by_role("link", name="People").click()
    admin.get_by_label("For whom").fill("Новый разметчик")
    admin.get_by_label("Annotator").check()
    admin.get_by_label("Kyrgyz").check()
    admin.get_by_role("button", name="Make a link").click()
    link = admin.locator("#link").input_value()

    newcomer = sit()
    newcomer.page.goto(link)
    newcomer.type("[name=username]", "newcomer").type("[name=password1]", PASSWORD)
    newcomer.type("[name=password2]", PASSWORD).enter().sees("not a member of any set")
    assert sit().page.goto(link).status == 403
    admin.goto("/")
    admin.locator(".note").get_by_role("link", name="Laws").click()
    admin.get_by_role("button", name="Add Новый разметчик").click()
    expect(admin.get_by_role("button", name="Remove Новый разметчик")).to_be_visible()
    newcomer.page.reload()
    newcomer.sees("Write a query")

    admin.goto("/sets/laws/")
    admin.get_by_label("Tick all").check()
    admin.get_by_role("button", name="Share out evenly").click()
    expect(admin.get_by_text("Новый разметчик →")).to_be_visible()
    assert len({*Slot.objects.values_list("owner", flat=True)} - {None}) == 5


def test_an_uploaded_corpus_shows_its_progress_and_becomes_searchable(people, sit, shared_data):
    seat = sit("engineer")
    seat.page.get_by_role("link", name="Corpus").first.click()
    seat.page.get_by_label("Add or update acts").set_input_files(shared_data / "acts" / "acts.jsonl.gz")
    seat.page.get_by_role("button", name="Upload").click()
    expect(seat.page.locator(".job progress").first).to_be_visible()
    settle(timeout=600)  # Indexing gives way to whatever else the machine is doing.
    seat.sees("The index is complete").sees("23 acts")
    seat.page.goto("/search/")
    seat.type("[name=text]", "брачный договор").enter().sees("Семейный кодекс")


def test_a_double_click_sends_a_form_once(people, sit):
    page, posts = sit("admin").page, []
    page.goto("/new-set/")
    page.get_by_label("Title").fill("Законы")
    page.get_by_label("Short name").fill("laws")
    page.route("**/new-set/", lambda route: (posts.append(route.request.method), route.fulfill(status=204)))
    for _ in range(2):  # A reply of 204 leaves the page in place, as a slow one would.
        page.evaluate(
            "new Promise(done => { document.querySelector('main form').requestSubmit(); setTimeout(done); })"
        )
    page.goto("/sets/")
    assert posts == ["POST"]
