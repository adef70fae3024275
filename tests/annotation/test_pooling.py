import json

import pytest

from annotation import bundle, dossier, drafting, judging, pooling
from annotation.models import Retrieval
from core.errors import Conflict, Forbidden
from core.models import AuditEvent, Job
from search import indexing, systems
from tests.annotation.records import codes, everything, refused
from tests.search.corpora import act, load
from tests.store import drop_indexes, settle
from tests.team import fresh


def second_system(team):
    weights = {"title": 0, "heading": 1, "text": 0}
    return systems.save(team.engineer, "headings", "lexical", weights).system


@pytest.fixture
def failing(team, slot):
    """A search that failed, on a system that has since recovered."""
    drop_indexes()
    team.lock(slot)
    indexing.request_rebuild(team.engineer)
    settle()
    return Retrieval.objects.get()


def test_every_active_system_is_searched_and_documents_merge(team, slot):
    second_system(team)
    query = team.lock(slot)
    found = [{hit["code"] for hit in retrieval.hits} for retrieval in Retrieval.objects.all()]
    assert found == [{"101", "102"}, {"101", "102", "103"}]
    assert sorted(codes(query)) == ["101", "102", "103"]


def test_an_inactive_system_fills_no_pool(team, slot):
    systems.set_active(team.engineer, second_system(team), False)
    team.lock(slot)
    assert Retrieval.objects.get().version == systems.current()


def test_the_set_says_how_deep_the_pool_goes(team):
    assert codes(team.lock(team.new_set(pool_depth=1).slots.first())) == ["101"]


def test_the_order_follows_the_seed_and_neither_it_nor_the_ids_tell_the_ranks(people):
    load([act(f"d{n}", "отпуск " * n + "текст " * (20 - n)) for n in range(1, 11)])
    first, same, other = (
        people.lock(people.new_set(slug, seed=seed).slots.first())
        for slug, seed in (("a", "1"), ("b", "1"), ("c", "2"))
    )
    ranked = [hit["code"] for hit in Retrieval.objects.first().hits]
    assert sorted(ranked) == sorted(codes(first))
    assert ranked != codes(first) == codes(same) != codes(other)
    assert [candidate.code for candidate in first.candidates.order_by("pk")] == codes(first)


def test_the_history_holds_no_hit_or_system(locked):
    event = AuditEvent.objects.get(action="pool.search_finished")
    assert {key: type(value) for key, value in json.loads(event.after).items()} == {
        "search": int,
        "added": int,
        "hits": str,
    }


@pytest.mark.parametrize("text", ["101", " 9-1 ", "https://cbd.minjust.gov.kg/9-1/edition/5/ru"])
def test_an_alias_or_a_link_is_the_document_already_in_the_pool(team, approved, text):
    before = everything()
    assert pooling.add_document(team.owner, approved, approved.revision, text).code == "101"
    assert everything() == before


def test_a_code_that_later_becomes_an_alias_is_not_pooled_twice(team, locked):
    pooling.add_document(team.owner, locked, locked.revision, "7-7")
    load([act("700", "Статья 1. Пенсия", aliases=["7-7"])])
    pooling.search(team.owner, locked, locked.revision, "short", "пенсия")
    settle()
    assert sorted(codes(locked)) == ["101", "102", "103", "7-7"]


def test_a_variant_adds_to_the_pool_once_however_often_it_is_sent(team, locked):
    for _ in range(2):
        pooling.search(team.owner, locked, locked.revision, "short", "поливная вода")
    settle()
    assert (locked.searches.count(), codes(locked).count("a.pdf")) == (2, 1)


def test_a_job_that_runs_twice_adds_nothing(locked):
    before = everything()
    pooling.retrieve(**Job.objects.get(kind="pool").arguments)
    assert everything() == before


def test_a_variant_cannot_show_results_for_a_draft_of_any_set(team, slot):
    query = team.lock(slot, by=team.superuser)
    team.draft(team.new_set("other").slots.first(), "лицензия на такси")
    with refused("not locked yet"):
        pooling.search(team.superuser, query, query.revision, "legal", "Лицензия на такси!")


def test_the_protocol_is_the_owners_and_has_only_its_own_steps(team, locked):
    with refused("owner", Forbidden):
        pooling.search(team.superuser, locked, locked.revision, "short", "отпуск")
    with refused("owner", Forbidden):
        pooling.confirm_official_check(team.superuser, locked, locked.revision)
    with refused("not a step"):
        pooling.search(team.owner, locked, locked.revision, "original", "отпуск")
    with refused("at least one relevant"):
        pooling.search(team.owner, locked, locked.revision, "key_terms", "отпуск")


def test_a_search_after_sign_off_voids_it(team, approved):
    pooling.search(team.owner, approved, approved.revision, "short", "вода")
    assert (fresh(approved).state, bool(approved.sign_offs.get().voided_at)) == ("judging", True)


@pytest.mark.parametrize(("who", "state"), [("owner", "judging"), ("reviewer", "disputed")])
def test_a_document_added_after_sign_off_voids_it(team, approved, who, state):
    pooling.add_document(getattr(team, who), approved, approved.revision, "a.pdf")
    assert (fresh(approved).state, bool(approved.sign_offs.get().voided_at)) == (state, True)


def test_a_failed_search_is_no_empty_result_and_blocks_until_it_is_retried(team, failing):
    query = team.complete(failing.search.query)
    assert failing.hits is None
    with refused("A search failed"):
        judging.submit(team.owner, query, query.revision)
    with refused("owner", Forbidden):
        pooling.retry(team.engineer, failing)
    pooling.retry(team.owner, failing)
    settle()
    assert dossier.read(team.judge_all(team.owner, query, ["101"])).submit_blockers() == []
    with refused("not failing", Conflict):
        pooling.waive(team.admin, failing, "Поздно")


def test_only_an_admin_waives_and_the_release_says_so(team, laws, failing):
    with refused("admin", Forbidden):
        pooling.waive(team.owner, failing, "Индекс был удалён")
    with refused("empty"):
        pooling.waive(team.admin, failing, "")
    pooling.waive(team.admin, failing, "Индекс был удалён")
    team.sign(team.agree(team.submit(failing.search.query)))
    team.approve(laws.slots.get(language="ky"))
    [waiver] = team.freeze(laws).read_json(bundle.MANIFEST)["waivers"]
    assert waiver == {
        "id": "ru-01",
        "system": "lexical v1",
        "purpose": "original",
        "by": "admin",
        "reason": "Индекс был удалён",
    }


def test_a_late_search_adds_nothing_to_a_withdrawn_query(team, failing):
    query = fresh(failing.search.query)
    drafting.withdraw(team.owner, query, query.revision, "Повтор")
    pooling.retrieve(failing.search_id, failing.version_id)
    assert codes(query) == []
