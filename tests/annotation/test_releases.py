import json

from annotation import bundle, judging, releases, review, verification
from core.errors import Conflict, Forbidden
from core.models import AuditEvent
from search import systems
from search.models import Corpus
from tests.annotation.records import content, execute, refused
from tests.store import drop_indexes
from tests.team import fresh

WEIGHTS = {"title": 1, "heading": 1, "text": 1}


def test_a_release_holds_the_guides_file_and_the_non_relevant_verdicts(release):
    assert json.loads(content(release, "relevance-set-v1.json"))[0] == {
        "id": "ru-01",
        "language": "ru",
        "query": "срок ежегодного отпуска",
        "relevant_document_codes": ["101"],
    }
    assert content(release, bundle.QRELS).decode().splitlines() == [
        "ru-01 0 101 1",
        "ru-01 0 102 0",
        "ru-01 0 103 0",
        "ky-01 0 007 1",
        "ky-01 0 008 0",
    ]


def test_the_manifest_records_where_the_labels_came_from(inline, team, laws, slot):
    team.approve(slot, relevant=["101", "only-in-cbd"])
    systems.save(team.engineer, "lexical", "lexical", WEIGHTS)
    team.approve(laws.slots.get(language="ky"))
    manifest = verification.verify(content(team.freeze(laws), bundle.BUNDLE))
    last_before = AuditEvent.objects.filter(chain=laws.chain, action="sign_off.given").last()
    assert [sign_off["id"] for sign_off in manifest["sign_offs"]] == ["ru-01", "ky-01"]
    assert (manifest["audit"]["head"], manifest["missing_from_index"]) == (last_before.hash, ["only-in-cbd"])
    assert [change["action"] for change in manifest["system_changes"]] == ["system.changed"]
    assert manifest["system"]["version"] == 2


def test_only_an_admin_freezes(team, ready):
    for outsider in (team.owner, team.engineer):
        with refused("admin", Forbidden):
            releases.freeze(outsider, ready, 1)


def test_a_set_does_not_freeze_at_24_and_25(inline, team):
    laws = team.new_set(quotas={"ru": 25, "ky": 25}, pool_depth=1)
    last, *others = laws.slots.all()
    for slot in others:
        team.approve(slot, f"вопрос {slot.code}")
    with refused("^The quota for ru is not met: 24 of 25.\nru-01 is not approved: Open.$"):
        releases.freeze(team.superuser, laws, 1)
    team.approve(last)
    assert len(team.freeze(laws).read_json("relevance-set-v1.json")) == 50


def test_a_set_does_not_freeze_with_a_dispute_open(team, ready, approved):
    team.dispute(approved, "101")
    with refused("ru-01 is not approved: Disputed"):
        releases.freeze(team.superuser, ready, 1)


def test_a_refused_freeze_lists_every_blocker(team, laws, approved):
    execute("UPDATE annotation_query SET official_checked = FALSE")
    Corpus.objects.update(importing=True)
    drop_indexes()
    with refused("quota") as caught:
        releases.freeze(team.superuser, laws, 1)
    expected = ["quota for ky", "ky-01 is not", "whole corpus", "does not answer", "ru-01 no longer matches"]
    assert all(part in problem for part, problem in zip(expected, caught.value.problems, strict=True))
    assert [blocker.text for blocker in releases.blockers(laws, thorough=True)] == caught.value.problems


def test_a_query_whose_sign_off_was_voided_by_sql_blocks_until_it_is_reopened(team, ready, approved):
    execute(f"UPDATE annotation_signoff SET voided_at = signed_at WHERE query_id = {approved.pk}")
    with refused("ru-01 no longer matches"):
        team.freeze(ready)
    review.reopen(team.admin, approved, approved.revision, "Подпись пропала")
    assert fresh(approved).state == "judging"


def test_a_repeated_freeze_makes_no_second_release(team, ready, release):
    with refused("changed after", Conflict):
        releases.freeze(team.admin, ready, 1)
    with refused("same as in release v1"):
        releases.freeze(team.admin, ready, 2)


def test_the_same_labels_freeze_again_on_another_system(team, ready, release):
    systems.save(team.engineer, "lexical", "lexical", WEIGHTS)
    assert content(team.freeze(ready), bundle.QRELS) == content(release, bundle.QRELS)


def test_a_correction_gives_the_next_release_with_a_diff_and_leaves_the_first(team, ready, approved, release):
    first = content(release, bundle.BUNDLE)
    review.reopen(team.admin, approved, approved.revision, "Пропущен акт")
    assert ready.queries.get(slot__language="ky").state == "approved"
    query = team.judge(team.owner, approved, "102", "relevant")
    judging.submit(team.owner, query, query.revision)
    team.sign(team.agree(query))
    manifest = verification.verify(content(team.freeze(ready), bundle.BUNDLE))
    assert manifest["previous"] == {"release": 1, "sha256": release.sha256}
    assert manifest["changes"] == [
        {"id": "ru-01", "fields": {}, "verdicts": {"102": {"before": "not_relevant", "after": "relevant"}}}
    ]
    assert content(release, bundle.BUNDLE) == first


def test_a_set_may_judge_more_documents_than_a_statement_takes_parameters(approved):
    signed = [{"verdicts": [{"code": str(code)} for code in range(100, 70_100)], "waivers": []}]
    missing = releases._provenance(approved.set, [], signed)["missing_from_index"]
    assert ("101" in missing, "70000" in missing) == (False, True)
