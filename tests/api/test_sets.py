from annotation.models import RelevanceSet
from core.models import AuditEvent
from tests.api.calling import SET, Api, error
from tests.pages.checks import nothing_changes


def test_an_admin_creates_a_set_with_the_default_quotas_and_it_is_audited(people):
    made = Api(people.admin).post("/api/v1/sets/", slug="laws", title="Законы")
    assert (made.status_code, made.json()["quotas"]) == (201, {"ru": 25, "ky": 25})
    assert made.json() == Api(people.owner).get(SET).json()
    assert AuditEvent.objects.get(action="set.created").actor == people.admin


def test_a_change_keeps_what_it_leaves_out_and_a_stale_one_is_a_conflict(people):
    people.new_set(blind=True, pool_depth=7)
    api = Api(people.admin)
    read = api.get(SET).json()
    changed = api.patch(SET, quotas={"ru": 3}, fingerprint=read["fingerprint"]).json()
    assert (
        changed == read | {"quotas": {"ru": 3}, "fingerprint": changed["fingerprint"]} == api.get(SET).json()
    )
    assert error(api.patch(SET, title="Late", fingerprint=read["fingerprint"])) == (409, "conflict")
    assert api.patch(SET, title="New").json()["quotas"] == {"ru": 3}


def test_a_bad_set_is_refused_with_every_problem_and_its_place(people):
    people.new_set()
    api = Api(people.admin)
    with nothing_changes():
        reply = api.post("/api/v1/sets/", slug="laws", pool_depth=0, quotas={"ru": -1}, colour="red")
        assert error(reply) == (400, "invalid")
        places = {line.split(":")[0] for line in reply.json()["detail"].splitlines()}
        assert places == {"slug", "title", "pool_depth", "quotas.ru", "colour"}
        assert error(api.patch(SET, slug="other")) == (400, "invalid")
        assert error(api.patch(SET, quotas={"xx": 1})) == (400, "refused")
    assert RelevanceSet.objects.count() == 1


def test_progress_counts_the_slots_in_each_state(team, submitted):
    progress = Api(team.engineer).get(f"{SET}progress/").json()
    counts = {q["language"]: {state: n for state, n in q["states"].items() if n} for q in progress["quotas"]}
    assert counts == {"ru": {"in_review": 1}, "ky": {"open": 1}}
    assert (progress["unassigned"], progress["ready"]) == (1, False)
    loads = Api(team.admin).get(f"{SET}workloads/").json()["results"]
    assert {load["person"]: load["to_write"] for load in loads if load["to_write"]} == {"owner": 1}
