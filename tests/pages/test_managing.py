from search import systems
from search.models import System
from tests.pages.checks import nothing_changes
from tests.search.corpora import act, load
from tests.store import drop_indexes


def test_editing_a_system_makes_its_next_version_once(engineer):
    form = engineer.open("/systems/lexical/").form("Save")
    assert ["lexical v2" in form.send(title="2").text for _click in range(2)] == [True, True]
    assert systems.current().config["title"] == 2


def test_saving_a_system_untouched_makes_no_version(engineer):
    assert "lexical v1" in engineer.open("/systems/lexical/").press("Save").text


def test_no_system_is_overwritten_by_a_stale_page_or_a_taken_name(engineer):
    stale = engineer.open("/systems/lexical/")
    engineer.open("/systems/lexical/").press("Save", title="2")
    with nothing_changes():
        assert stale.press("Save", title="3").status == 409
        assert engineer.open("/new-system/lexical/").press("Save", name="lexical").status == 409
    assert "copy v1" in stale.press("Save", name="copy").text


def test_a_refused_system_keeps_what_was_typed(engineer):
    page = engineer.open("/new-system/lexical/").press("Save", name="flat", title=0, heading=0, text=0)
    assert (page.status, page.form("Save")["name"], "above zero" in page.text) == (400, "flat", True)


def test_a_system_is_taken_out_of_pools_unless_it_is_current(engineer):
    page = engineer.open("/new-system/lexical/").press("Save", name="other").press("Take out of pools")
    assert [version.system.name for version in systems.active()] == ["lexical"]
    for button in ("activate", "current"):
        page = engineer.post("/systems/other/switch/", **{button: ""})
    assert "other v1 Lexical Current" in page.text
    assert (systems.current().system.name, len(systems.active())) == ("other", 2)
    with nothing_changes():
        assert engineer.post("/systems/other/switch/", deactivate="").status == 400


def test_an_annotator_changes_no_system_and_no_index(team, owner):
    systems.save(None, "other", "lexical", {})
    with nothing_changes():
        replies = [
            owner.post("/systems/other/switch/", **{button: ""}) for button in ("current", "deactivate")
        ]
        replies += [owner.post("/new-system/lexical/", name="mine", title=1, heading=1, text=1)]
        replies += [owner.post("/corpus/rebuild/")]
    assert {reply.status for reply in replies} == {403}
    assert System.objects.get(name="other").is_active


def test_a_lost_index_is_rebuilt_from_the_corpus_page(team, engineer):
    drop_indexes()
    assert "6 acts The index is complete" in engineer.open("/corpus/").press("Rebuild the index").text
    assert "/read/" in engineer.open("/search/").press("Search", text="вода").html


def test_the_corpus_comes_in_pages_of_a_fixed_number_of_sql_queries(team, engineer):
    systems.current()  # The first use makes the built-in systems.
    small = engineer.sql_queries("/corpus/")
    load([act(f"n{n}", "Текст без статей.") for n in range(50)])
    assert engineer.sql_queries("/corpus/") == small
    last = [href for href in engineer.open("/corpus/?page=2").attribute("href") if href.startswith("/read/")]
    assert [engineer.open(href).status for href in last] == [200] * 6
