import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, connections

from annotation import assignment
from annotation.models import Judgment, Retrieval
from core import jobs
from search import systems
from search.models import Fragment
from tests.pages.checks import nothing_changes
from tests.team import fresh


def test_judges_see_no_rank_score_or_system(team, superuser, slot):
    systems.save(None, "telltale", "lexical", {"title": 1, "heading": 0, "text": 2})
    query = team.lock(slot, by=team.superuser)
    cards = [f"/candidates/{candidate.pk}/" for candidate in query.candidates.all()]
    own = [f"/queries/{query.pk}/{tail}" for tail in ("", "judge/", "pool/")]
    scores = [f"{hit['score']:f}"[:5] for found in Retrieval.objects.all() for hit in found.hits]
    assert len(scores) == 6
    for url in [*own, *cards, "/sets/laws/history/"]:
        html = superuser.open(url).html
        assert not re.search(r"telltale|lexical|\b(rank|score)", html), url
        assert not any(score in html for score in scores), url


def test_the_order_and_the_ids_of_candidates_follow_the_shuffle_and_not_the_ranking(team, owner):
    orders = set()
    for seed in "abcd":
        items = owner.pool(team.lock(team.new_set(seed, seed=seed).slots.first()))["items"]
        assert [item["id"] for item in items] == sorted(item["id"] for item in items)
        orders.add(tuple(item["code"] for item in items))
    assert len(orders) > 1


def test_it_opens_on_the_first_candidate_that_waits_then_on_an_unsure_one(owner, locked):
    def on_screen():
        return owner.open(f"/queries/{locked.pk}/judge/").attribute("data-candidate")

    first, second, last = (item["code"] for item in owner.pool(locked)["items"])
    owner.judge(locked, first, "relevant")
    owner.judge(locked, second, "unsure")
    assert on_screen() == [last]
    owner.judge(locked, last, "not_relevant")
    assert on_screen() == [second]


def test_a_card_marks_the_querys_words_and_warns_of_the_opposite_status(owner, locked):
    in_force, repealed = (
        owner.open(f"/candidates/{locked.candidates.get(code=code).pk}/") for code in ("101", "102")
    )
    assert "<mark>Срок</mark> <mark>отпуска</mark> составляет" in in_force.html
    assert ["this act is not in force" in card.text for card in (in_force, repealed)] == [False, True]


def test_a_verdict_cites_only_an_article_of_its_own_act(owner, locked):
    article = Fragment.objects.get(edition__document__code="101")
    with nothing_changes():
        assert owner.judge(locked, "102", "relevant", evidence=article.pk).status == 400
        assert owner.judge(locked, "101", "relevant", reason="nearby_topic").status == 400
    cited = owner.judge(locked, "101", "relevant", evidence=article.pk).json()["mine"]["evidence"]
    assert (cited["id"], cited["article"]) == (article.pk, "1")
    assert f"/read/{article.pk}/" in owner.open(locked).attribute("href")


def test_a_verdict_sent_twice_has_one_effect(owner, locked):
    pool = owner.pool(locked)
    first = owner.judge(locked, "101", "relevant", pool)
    with nothing_changes():
        second = owner.judge(locked, "101", "relevant", pool)
    assert (second.status, second.json()) == (200, first.json())


def test_a_stale_tab_is_told_the_stored_verdict_and_may_send_its_own_again(owner, locked):
    stale = owner.pool(locked)
    owner.judge(locked, "101", "relevant")
    with nothing_changes():
        conflict = owner.judge(locked, "101", "unsure", stale)
    stored = conflict.json()["mine"]
    assert (conflict.status, stored["verdict"]) == (409, "relevant")
    assert owner.judge(locked, "101", "unsure", stale, seen=stored["revision"]).status == 200
    assert Judgment.objects.get().verdict == "unsure"


def test_a_verdict_on_a_need_that_has_changed_is_a_conflict(owner, locked):
    stale = owner.pool(locked)
    owner.open(locked).press("Change the need", need="Другая потребность")
    with nothing_changes():
        conflict = owner.judge(locked, "101", "relevant", stale)
    assert (conflict.status, conflict.json()["revision"]) == (409, fresh(locked).revision)


def test_a_verdict_queued_under_another_login_is_not_taken(team, reviewer, submitted):
    with nothing_changes():
        assert reviewer.judge(submitted, "101", "relevant", user=team.owner.pk).status == 401


def test_nobody_but_the_owner_judges_before_the_submit(superuser, admin, locked):
    with nothing_changes():
        assert [who.judge(locked, "101", "relevant").status for who in (superuser, admin)] == [409, 403]
    assert "Reading only" in superuser.open(f"/queries/{locked.pk}/judge/").text


def test_a_reviewer_is_asked_for_the_relevant_documents_and_inherits_no_verdict(team, third, agreed):
    assignment.assign(team.admin, agreed.slot, team.owner, team.third)
    [asked] = [item for item in third.pool(agreed)["items"] if item["required"]]
    assert (asked["code"], asked["theirs"]["verdict"], asked["mine"]["verdict"]) == ("101", "relevant", "")


@pytest.mark.parametrize("table", ["annotation_search", "annotation_retrieval", "annotation_candidate"])
def test_a_search_that_ends_while_the_pool_is_read_never_looks_finished_and_empty(
    team, owner, monkeypatch, table
):
    monkeypatch.setattr(jobs, "wake", lambda job_id: None)
    query = team.draft(team.new_set("racing", {"ru": 1}).slots.get(), lock=True)
    waiting = [Retrieval.objects.get(search__query=query).job_id]

    def ending_after_the_read(execute, sql, *rest):
        result = execute(sql, *rest)
        if waiting and f'FROM "{table}"' in sql:
            with ThreadPoolExecutor(1) as worker:
                worker.submit(jobs.run, waiting.pop()).result()
                worker.submit(connections.close_all)
        return result

    with connection.execute_wrapper(ending_after_the_read):
        pool = owner.pool(query)
    assert not waiting
    assert pool["searching"] or len(pool["items"]) == 3
