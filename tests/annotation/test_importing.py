import json

import pytest
from django.core.management import call_command

from annotation import drafting, guide_format, importing, sets
from annotation.models import Candidate, Query
from core.errors import Forbidden
from core.models import AuditEvent
from tests.annotation.records import actions, everything, refused
from tests.store import settle
from tests.team import WORDINGS, answering


def record(slot, query="", codes=()):
    return {"id": slot, "language": slot[:2], "query": query, "relevant_document_codes": list(codes)}


FILLED = [record("ru-01", WORDINGS["ru"], ["9-1", "only-in-cbd"]), record("ky-01", WORDINGS["ky"], ["007"])]


def load(content, by=None):
    return importing.import_queries(by, "laws", guide_format.read(json.dumps(content).encode()))


def lock(team, query):
    need = drafting.Need("Срок отпуска", "real_user", "topic", "either")
    options = {"revision": query.revision, "public_only": True, "lock": True}
    answering(drafting.save_draft, team.owner, query, query.wording, need, **options)
    settle()


def test_labels_stay_hidden_until_the_lock_and_then_arrive_unjudged(team):
    load(FILLED, by=team.superuser)
    assert set(Query.objects.values_list("state", flat=True)) == {"draft"}
    assert not Candidate.objects.exists()
    lock(team, Query.objects.get(slot__language="ru"))
    pool = {candidate.code: candidate.first for candidate in Candidate.objects.all()}
    assert pool == {"101": "", "102": "", "103": "", "only-in-cbd": ""}
    assert "only-in-cbd" not in str(list(AuditEvent.objects.values()))


def test_only_an_admin_imports(team):
    with refused("admin", Forbidden):
        load(FILLED, by=team.owner)


def test_an_unfilled_template_makes_open_slots(store):
    template = [record("ru-01"), record("ru-02"), record("ky-01")]
    made = load(template).set
    assert (json.loads(sets.template(made)), made.queries.count()) == (template, 0)


@pytest.mark.parametrize("made_beforehand", [False, True])
def test_a_set_is_released_in_the_envelope_of_its_template(inline, team, made_beforehand):
    if made_beforehand:
        team.new_set()
    laws = load({"version": 1, "queries": [record("ru-01"), record("ky-01")], "note": "ө"}).set
    for slot in laws.slots.all():
        team.approve(slot)
    released = team.freeze(laws).read_json("relevance-set-v1.json")
    records = [record("ru-01", WORDINGS["ru"], ["101"]), FILLED[1]]
    assert list(released.items()) == [("version", 1), ("queries", records), ("note", "ө")]


def test_importing_twice_changes_nothing_even_after_the_lock(team):
    load(FILLED)
    query = Query.objects.get(slot__language="ru")
    lock(team, query)
    before = everything()
    assert (load(FILLED).unchanged, everything()) == (2, before)
    assert actions(query).count("draft.imported") == 1


def test_an_import_is_all_or_nothing_and_names_every_fault(team):
    laws = team.new_set(quotas={"ru": 2, "ky": 1})
    team.draft(laws.slots.first(), "лицензия на такси")
    with refused(r"record 1 \(ru-01\): The slot holds another.*\nrecord 3 \(ru-09\): The set has no slot"):
        load([*FILLED, record("ru-09", "вода")])


def test_a_refused_import_leaves_no_new_set(store):
    with refused("record 2"):
        load([FILLED[0], record("ky-01", "?!")])


def test_an_import_cannot_touch_an_approved_query(team, approved):
    with refused("locked"):
        load([record("ru-01", approved.wording, ["a.pdf"])], by=team.superuser)
    with refused("extra field"):
        load([record("ky-01", WORDINGS["ky"], ["007"]) | {"state": "approved"}], by=team.superuser)


def test_a_dry_run_prints_the_records_and_stores_nothing(store, tmp_path, capsys):
    path = tmp_path / "set.json"
    path.write_text(json.dumps({"queries": FILLED}))
    call_command("import_queries", path, "--dry-run", "--set", "laws")
    assert (json.loads(capsys.readouterr().out), Query.objects.count()) == (FILLED, 0)
    call_command("import_queries", path, "--set", "laws")
    assert capsys.readouterr().out == "laws (1 ru, 1 ky): 2 drafts loaded, 0 there already.\n"
