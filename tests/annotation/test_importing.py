import json

import pytest
from django.core.management import call_command

from annotation import assignment, bundle, drafting, guide_format, importing, sets
from annotation.exchange.exports import FORMATS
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


def load_table(text, **options):
    return importing.import_queries(None, "laws", importing.read([("list.csv", text.encode())], **options))


def held():
    return {query.slot.code: (query.wording, query.need, query.proposals) for query in Query.objects.live()}


def test_queries_without_ids_take_the_open_slots_in_order(team):
    laws = team.new_set(quotas={"ru": 4, "ky": 1})
    team.draft(laws.slots.get(language="ru", number=2), "лицензия на такси")
    load_table(f"id;query;language\n;вода;ru\n;{WORDINGS['ky']}\nru-01;лес\n;земля;ru\n")
    assert {slot: wording for slot, (wording, *_rest) in held().items()} == {
        "ru-01": "лес",
        "ru-02": "лицензия на такси",
        "ru-03": "вода",
        "ru-04": "земля",
        "ky-01": WORDINGS["ky"],
    }
    with refused("too few open slots in ru. Raise its quota by 2"):
        load_table("налог\nпенсия\nвода", language="ru")


def test_a_query_is_known_by_its_wording_whatever_the_format_order_or_id(store):
    load_table("query,codes\nвода,4\nлес,5", language="ru")
    before = everything()
    assert load_table("query,docid,rating\nЛес!,5,1\nвода,4,1\nвода,6,0").unchanged == 2
    moved = load([record("ru-01", "лес", ["5"]), record("ru-02", "вода", ["4"])])
    assert "record 1 (ru-01): The set has this query in ru-02, where it stays." in moved.notes
    assert everything() == before


def test_a_need_fills_an_empty_one_and_replaces_none(store):
    load_table("query,need,codes\nвода,,4\nлес,Рубка,", language="ru")
    done = load_table("query,information_need\nвода,Тариф\nлес,Пожар")
    assert held() == {"ru-01": ("вода", "Тариф", ["4"]), "ru-02": ("лес", "Рубка", [])}
    assert done.notes == ["list.csv, row 3: The set has another need for this query, and keeps it."]
    with refused("row 2: This holds a phone number"):
        load_table("query,need\nвода,Звоните 0555123456")


def test_an_uncertain_language_is_said_and_an_untold_one_is_refused(store):
    with refused("row 1: The language cannot be told"):
        load_table("№ 185")
    with refused("“de” is unknown"):
        load_table("№ 185", language="de")
    assert load_table(f"{WORDINGS['ky']}\n№ 185").notes == [
        "list.csv, row 2: The language is uncertain, and was taken to be ky."
    ]


def test_two_queries_cannot_claim_one_slot(store):
    with refused(r"row 3 \(ru-01\): Several queries have this id"):
        load_table("id,query\nru-01,вода\nRU-1,лес")


def test_a_release_comes_back_from_each_export_as_proposals_and_only_once(release, tmp_path, capsys):
    signed = {query["id"]: query for query in release.read_json("evidence.json")}
    for peer in FORMATS:
        call_command("export_release", "laws", "--format", peer, "--to", tmp_path / peer)
        paths = capsys.readouterr().out.split()
        for slug in (peer, "all"):
            call_command("import_queries", *paths, "--set", slug)
        capsys.readouterr()
    copies = Query.objects.exclude(set=release.set)
    assert len(copies) == (len(FORMATS) + 1) * len(signed)
    for query in copies:
        original = signed[query.slot.code]
        assert (query.state, query.wording) == ("draft", original["query"])
        assert query.proposals == bundle.relevant_codes(original)
        assert query.need == ("" if query.set.slug == "workbench" else original["need"])
    with refused("no release v2"):
        call_command("export_release", "laws", "--release", "2", "--to", tmp_path)


def test_whoever_owns_the_slot_has_owned_the_imported_query(team, slot):
    assignment.assign_many(team.admin, [slot], {"owner": team.owner})
    for code in ("4", "5"):
        load([record("ru-01", "вода", [code])])
    assert [owned.user for owned in Query.objects.get().ownerships.all()] == [team.owner]
