import json
from datetime import date
from functools import partial
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import override_settings

from core.errors import Refused
from core.models import Job
from search import aliases, indexing
from search.management.commands import import_cbd
from search.models import Document, Edition, Fragment
from search.sources import cbd
from search.sources.cbd_client import Pace
from tests.search.corpora import act, load
from tests.search.sources.ministry import KYRGYZ, RUSSIAN, Ministry, page, serving


@pytest.fixture
def ministry(store, monkeypatch):
    ministry = Ministry()
    monkeypatch.setattr(import_cbd, "Pace", partial(Pace, window=ministry.window, pauses=(0,)))
    monkeypatch.setattr(cbd, "BATCH", 2)
    with serving(ministry) as base, override_settings(TARAZA_CBD_URL=base):
        yield ministry
    assert not ministry.over_limit


def fetch(*arguments, stderr=None):
    stdout = StringIO()
    call_command("import_cbd", *arguments, stdout=stdout, stderr=stderr)
    return stdout.getvalue()


def searched(code):
    fragments = Fragment.objects.filter(edition__document__code=code, edition__is_latest=True)
    return dict(fragments.values_list("edition__language", "text"))


def test_every_page_is_imported_in_both_languages_and_indexed_once(ministry):
    for number in range(7):
        ministry.add(number)
    assert "7 fetched, 0 unchanged, 0 failed" in fetch("--all")
    document = Document.objects.get(code="103")
    assert (document.type, document.number, document.adopted) == ("Закон", "3", date(2004, 8, 4))
    assert (document.authority, document.in_force) == ("Парламент", True)
    assert set(document.editions.values_list("language", "title", "date", "fragments__article")) == {
        ("ru", "О труде 3", date(2004, 8, 4), "1-1"),
        ("ky", "Эмгек жөнүндө 3", date(2004, 8, 4), "1"),
    }
    assert aliases.resolve(["3-3"]) == {"3-3": "103"}
    assert (indexing.state().documents, indexing.state().complete) == (7, True)
    assert Job.objects.filter(kind=Job.Kind.INDEX).count() == 1


def test_a_second_run_fetches_only_acts_with_a_new_edition_or_status(ministry):
    for number in range(3):
        ministry.add(number)
    fetch("--all")
    ministry.amend(1, "14.11.2025 № 257", ru="Новый текст.")
    ministry.repeal(2)
    ministry.calls.clear()
    assert "2 fetched, 1 unchanged" in fetch("--all")
    assert ministry.asked("GetDocument") == ["3-1", "3-2"]
    assert searched("101")["ru"] == "Новый текст."
    assert Document.objects.get(code="102").in_force is False
    ministry.calls.clear()
    assert "Index: unchanged" in fetch("101", "https://cbd.minjust.gov.kg/3-2/edition/5/ru")
    assert not ministry.asked("GetEdition")
    assert "1 fetched" in fetch("101", "--refetch")


def test_an_interrupted_run_loses_one_batch_at_most(ministry, monkeypatch):
    for number in range(5):
        ministry.add(number)
    look_up = cbd.Act.look_up

    def interrupt(client, code, row):
        if code == "3-3":
            raise KeyboardInterrupt
        return look_up(client, code, row)

    monkeypatch.setattr(cbd.Act, "look_up", interrupt)
    with pytest.raises(KeyboardInterrupt):
        fetch("--all")
    monkeypatch.setattr(cbd.Act, "look_up", look_up)
    ministry.calls.clear()
    fetch("--all")
    assert ministry.asked("GetDocument") == ["3-2", "3-3", "3-4"]
    assert (indexing.state().documents, indexing.state().complete) == (5, True)


def test_the_last_edition_is_searched_however_it_is_dated(ministry):
    ministry.add(1)
    for written, day in [
        ("20/06/2005", date(2005, 6, 20)),
        ("21,06,2018", date(2018, 6, 21)),
        ("21.06.2018 № 2", date(2018, 6, 21)),
        ("", date(2018, 6, 21)),
        ("31.02.0202", date(2018, 6, 21)),
        ("01.01.2010", date(2018, 6, 21)),
    ]:
        ministry.amend(1, written, ru=f"Текст от {written}.")
        fetch("101")
        assert searched("101")["ru"] == f"Текст от {written}."
        assert Edition.objects.get(language="ru", is_latest=True).date == day


def test_empty_names_and_unknown_dates_are_made_good_or_left_blank(ministry):
    unknown = {"nameRus": "", "nameKyr": None, "dateAdopted": "0001-01-01T00:00:00", "number": None}
    edition = ministry.add(1, row={"nameRu": "Из списка"}, **unknown)
    ministry.cards["101"]["editions"][0]["nameRus"] = None
    ministry.editions[edition, "kg"]["contentRu"] = page("МЫЙЗАМ", "Суу жөнүндө", KYRGYZ)
    fetch("--all")
    assert set(Edition.objects.values_list("title", "date")) == {("Из списка", None), ("Суу жөнүндө", None)}
    assert Document.objects.values_list("adopted", "number").get() == (None, "")


def test_a_missing_translation_is_never_stored_as_one(ministry):
    editions = [ministry.add(number) for number in range(4)]
    ministry.editions[editions[0], "kg"]["contentRu"] = None
    del ministry.editions[editions[1], "kg"]
    ministry.editions[editions[2], "kg"] = ministry.editions[editions[2], "ru"]
    ministry.editions[editions[3], "ru"] = ministry.editions[editions[3], "kg"]
    fetch("--all")
    assert [searched(str(100 + n)) for n in range(4)] == [{"ru": RUSSIAN}] * 3 + [{"ky": KYRGYZ}]


def test_a_bad_act_is_reported_and_tried_again_without_stopping_the_rest(ministry):
    load([act("3-3", "Другой акт.")])
    editions = [ministry.add(number) for number in range(6)]
    ministry.faults["GetEdition", editions[0]] = [(500, b"")] * 2
    ministry.cards["101"]["editions"] = []
    ministry.amend(2, "01.01.2020", ru=None, ky=None)
    stderr = StringIO()
    with pytest.raises(Refused, match="the rest are stored"):
        fetch("--all", stderr=stderr)
    assert [line.split(": ")[0] for line in stderr.getvalue().splitlines()] == ["3-0", "3-1", "3-2", "3-3"]
    assert set(Document.objects.values_list("code", flat=True)) == {"3-3", "104", "105"}
    assert indexing.state().complete
    assert "1 fetched" in fetch("3-0")


def test_a_403_stops_the_run_and_keeps_what_came_before(ministry):
    for number in range(3):
        ministry.add(number)
    ministry.faults["GetDocument", "3-1"] = [(403, b"")]
    with pytest.raises(Refused, match="403"):
        fetch("--all")
    assert ministry.calls[-1] == ("GetDocument", "3-1")
    assert (indexing.state().documents, indexing.state().complete) == (1, True)


def test_filters_go_by_name_or_id_and_unused_ones_are_left_out(ministry):
    ministry.add(1, authoritiesId={"code": "7"})
    ministry.add(2, refTypeId={"code": "0030", "nameRus": "Кодекс"})
    assert "1 fetched" in fetch("--type", "кодекс", "--type", "0040", "--status", "Действует")
    assert "1 fetched" in fetch("--authority", "7")
    assert ministry.filters == [
        {"refTypeId": "0030", "refStatusId": "10"},
        {"refTypeId": "0040", "refStatusId": "10"},
        {"authoritiesId": "7"},
    ]
    for arguments, message in [
        ([], "Give one of these"),
        (["4", "--all"], "Give one of these"),
        (["--type", "Устав"], "Кодекс, Закон"),
        (["--status", "40"], "lists no act"),
    ]:
        with pytest.raises(Refused, match=message):
            fetch(*arguments)


def test_the_recorded_replies_are_imported(ministry, shared_data):
    folder = shared_data / "cbd-api"
    ministry.rows = json.loads((folder / "GetDocuments-tobacco.excerpt.json").read_bytes())["data"]
    kyrgyz = (folder / "html-fragments-ky/article_38_with_reference.html").read_text()
    for number, row in enumerate(ministry.rows):
        ministry.cards[row["documentCode"]] = {
            "documentCode": number,
            "editions": [{"id": row["lastEdition"]}],
        }
        ministry.editions[str(row["lastEdition"]), "kg"] = {"contentRu": kyrgyz}
    recorded = json.loads((folder / "GetEdition-52160-ru.json").read_bytes())
    ministry.editions[str(ministry.rows[0]["lastEdition"]), "ru"] = recorded
    assert "8 fetched, 0 unchanged, 0 failed" in fetch("--all")
    first = Document.objects.get(aliases__code=ministry.rows[0]["documentCode"])
    assert (first.type, first.adopted, first.in_force) == ("Закон", date(2006, 8, 21), False)
    assert Fragment.objects.filter(edition__document=first, article="233-19").exists()
    assert Fragment.objects.filter(edition__language="ky", article="38").count() == 8
