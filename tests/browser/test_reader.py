"""The reader, on the real Tax Code: 800,000 characters, two languages and an earlier edition."""

import gzip
import json
import re

import pytest
from playwright.sync_api import expect

from search.models import Edition
from tests.browser.bench import Cut, Slow, given, locked, open_bench
from tests.search.corpora import load

pytestmark = pytest.mark.embedded_only  # These try the scripts; the whole loop runs in both modes.

TAX_CODE = "112340"
PARTS = "**/editions/**"


@pytest.fixture
def query(people, shared_data):
    with gzip.open(shared_data / "acts" / "acts.jsonl.gz") as lines:
        load([record for record in map(json.loads, lines) if record["document_code"] == TAX_CODE])
    return locked(people, "налог на майнинг")


@pytest.fixture
def best(query):
    return query.candidates.get().fragment


@pytest.fixture
def seat(sit, query):
    return open_bench(sit("owner"), query)


def stands_at(seat, position):
    current = seat.page.locator("section.current")
    expect(current).to_have_attribute("data-position", str(position))
    expect(current).to_be_in_viewport()
    return seat


def reads(seat, edition):
    expect(seat.page.locator(".reader")).to_have_attribute("data-edition", str(edition.pk))
    return seat


def says(seat, text):
    expect(seat.page.locator(".reader output")).to_have_text(text)
    return seat


def loaded(seat):
    return seat.page.locator(".text section").evaluate_all("all => all.map(s => Number(s.dataset.position))")


def here(seat):
    return int(seat.page.locator("section.current").get_attribute("data-position"))


def occurrences(edition, pattern):
    """The position of the fragment that holds each one, counted without the reader's own code."""
    rows = edition.fragments.order_by("position").values_list("position", "section", "heading", "text")
    return [at for at, *texts in rows for _ in re.findall(pattern, "\n".join(texts), re.IGNORECASE)]


def find(seat, text):
    seat.key("F", "Control+A").page.keyboard.insert_text(text)
    return seat.key("Enter")


def test_a_code_opens_at_its_best_article_with_word_forms_marked_and_little_else(best, seat):
    assert "майнинг" in best.text
    stands_at(seat, best.position)
    forms = {form.lower() for form in seat.page.locator("mark").all_inner_texts()}
    assert {"майнинг", "майнинге", "налогом"} <= forms
    assert len(loaded(seat)) < 30 < best.edition.fragments.count() / 10


def test_n_and_p_count_the_matches_of_the_whole_act_and_wrap_around(people, best, sit):
    seat = open_bench(sit("owner"), locked(people, "роялти", slug="rare"))
    places = occurrences(best.edition, r"\bроялти\b")
    total, start = len(places), places.index(here(seat))
    assert places[-1] - places[0] > 100

    def is_at(match):
        stands_at(says(seat, f"{match % total + 1} / {total}"), places[match % total])
        expect(seat.page.locator(".current mark.active")).to_be_in_viewport()

    seat.key("N")
    is_at(start)
    seat.key(*"N" * (total - 1 - start))  # Faster than the replies come.
    is_at(-1)
    for key, match in (("N", 0), ("N", 1), ("P", 0), ("P", -1), ("P", -2)):
        seat.key(key)
        is_at(match)


def test_every_j_and_k_moves_one_article_however_slow_the_line(best, seat):
    stands_at(seat.key("J"), best.position + 1)
    stands_at(seat.key("K", "K"), best.position - 1)
    line = Slow(seat.page, PARTS)
    seat.key(*"K" * 29)
    line.mend()
    stands_at(seat, best.position - 30)


def test_scrolling_on_and_back_leaves_no_gap_no_double_and_no_jump(best, seat):
    def scroll(key, until):
        for _ in range(200):
            if until():
                return
            seat.key(key).page.evaluate("new Promise(requestAnimationFrame)")
        raise AssertionError(f"{key} does not get there")

    text = seat.page.locator(".text")
    last = loaded(seat)[-1]
    scroll("End", lambda: loaded(seat)[-1] > last + 12)
    line = Slow(seat.page, PARTS + "/before/")
    with seat.page.expect_request(PARTS + "/before/"):
        seat.key("Home")
    expect(text).to_have_js_property("scrollTop", 0)
    first = loaded(seat)[0]
    top = stands_at(seat, first).page.locator(f"section[data-position='{first}']")
    before = top.bounding_box()["y"]
    line.mend()
    expect(text.locator(f"section[data-position='{first - 1}']")).to_be_attached()
    assert top.bounding_box()["y"] == pytest.approx(before, abs=1)

    scroll("Home", lambda: loaded(seat)[0] < first - 12)
    positions = loaded(seat)
    assert positions == list(range(positions[0], positions[-1] + 1))


def test_the_outline_opens_at_the_current_article_and_leads_to_another(best, seat):
    focused = seat.page.locator(".outline :focus")
    seat.key("O")
    expect(focused).to_have_text(best.heading)
    seat.key(*["ArrowUp"] * 31, "ArrowDown")
    target = best.edition.fragments.filter(position__lt=best.position).exclude(heading="")
    target = target.order_by("-position")[29]
    expect(focused).to_be_in_viewport()
    stands_at(seat.key("Enter"), target.position).key("O")
    expect(seat.page.locator(".outline")).to_be_hidden()
    expect(stands_at(seat, target.position).page.locator(".text")).to_be_focused()


def test_find_covers_the_whole_act_and_needs_no_kyrgyz_letters(best, seat):
    def finds(edition, typed, written):
        places = occurrences(edition, written)
        start = here(seat)
        match = sum(at < start for at in places) % len(places)
        stands_at(says(find(seat, typed), f"{match + 1} / {len(places)}"), places[match])
        expect(seat.page.locator("mark.active")).to_have_text(re.compile(written, re.IGNORECASE))

    finds(best.edition, "Камеральн", "камеральн")
    says(find(seat, "такого здесь нет"), "No matches")
    expect(seat.page.locator("mark")).to_have_count(0)
    kyrgyz = Edition.objects.get(language="ky")
    reads(seat.key("Escape", "L"), kyrgyz)
    finds(kyrgyz, "женилдетилген", "жеңилдетилген")
    finds(kyrgyz, "мулкко", "мүлккө")


@pytest.mark.parametrize("switch", ["language", "edition"])
def test_a_switch_keeps_the_article_and_what_is_cited_then_is_of_that_edition(query, best, seat, switch):
    if switch == "language":
        edition = Edition.objects.get(language="ky")
        seat.key("L")
    else:
        edition = Edition.objects.get(is_latest=False)
        seat.tab_to(".reader select").key("ArrowDown")
    same = edition.fragments.filter(article=best.article).earliest("position")
    stands_at(reads(seat, edition), same.position).key("C").saved()
    assert query.candidates.get().judgment("owner").evidence == same

    stands_at(reads(seat.key("ArrowLeft"), best.edition), best.position)
    stands_at(reads(seat.key("V"), edition), same.position)


@pytest.mark.parametrize(("key", "outcome"), [("L", ".text[lang=ky]"), ("O", ".outline button")])
def test_a_late_reply_does_not_turn_what_is_being_typed_into_verdicts(people, seat, key, outcome):
    line = Slow(seat.page, PARTS)
    seat.key(key, "F", "1")
    line.mend()
    expect(seat.page.locator(outcome).first).to_be_visible()
    seat.key("2", "3")
    expect(seat.page.locator(".reader input")).to_have_value("123")
    seat.saved()
    assert given(people.owner) == []


def test_a_lost_connection_is_reported_and_leaves_the_reader_as_it_was(best, seat):
    line = Cut(seat.page, PARTS)
    seat.tab_to(".reader select").key("ArrowDown")
    expect(says(seat, "No connection").page.locator(".reader select")).to_have_value(str(best.edition_id))
    with seat.page.expect_event("requestfailed", lambda request: request.url.endswith("/around/")):
        seat.type(".reader input", "камеральн").key("Enter")
    stands_at(seat, best.position)

    line.mend()
    says(seat.key("Enter"), re.compile(r"\d+ / \d+"))
    expect(seat.page.locator("mark.active")).to_have_text(re.compile("камеральн", re.IGNORECASE))


def test_text_that_did_not_come_comes_by_itself_once_the_connection_is_back(seat):
    line = Cut(seat.page, PARTS)
    says(seat.key("End"), "No connection")
    last = loaded(seat)[-1]
    line.mend()
    expect(seat.page.locator(f"section[data-position='{last + 1}']")).to_be_attached()
    says(seat, "")
