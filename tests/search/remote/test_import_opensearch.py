from datetime import date
from io import StringIO

import pytest
from django.core.management import call_command

from core import limits
from core.errors import Refused
from core.models import AuditEvent
from search import retrieval, systems
from search.models import Document, Edition, Fragment
from search.sources import opensearch as source
from tests.search.remote.servers import INDEX, Raw, fill_index, opensearch, serving

MAPPING = ["--code=code", "--text=text", "--order=n", "--all-in=ru"]


def run(address, *options):
    printed = StringIO()
    call_command("import_opensearch", address, INDEX, *options, stdout=printed)
    return printed.getvalue()


def refusal(address, *options):
    with pytest.raises(Refused) as refused:
        run(address, *options)
    assert not Document.objects.exists()
    return refused.value.problems


def scrolling(*pages, total=None):
    """A server's answers to one scroll. A page is a list of sources, or a Raw."""
    total = total or sum(map(len, pages))
    replies = iter(pages)

    def answer(request):
        page = [] if request.method == "DELETE" else next(replies, [])
        if isinstance(page, Raw):
            return page
        hits = [{"_id": f"f{n}", "_source": each} for n, each in enumerate(page)]
        return {"_scroll_id": "cursor", "hits": {"total": {"value": total}, "hits": hits}}

    return answer


def piece(n, text="Текст.", code="4", **fields):
    return {"code": code, "n": n, "text": text, **fields}


@pytest.mark.server_only
def test_editions_are_rebuilt_in_order_and_a_second_run_changes_nothing(cluster, monkeypatch):
    monkeypatch.setattr(source, "PAGE", 5)
    act = {"code": 4, "also": ["3-38"], "name": "Кодекс", "state": "Действует", "day": "2021-10-28"}
    articles = [piece(n, f"Статья {n}. Норма\nНалог {n}.", act=act, lang="RU") for n in range(12, 0, -1)]
    earlier = piece(1, "Статья 1. Норма\nСбор.", act=act | {"day": "2001-01-01"}, lang="ru")
    fill_index([*articles, earlier, piece(1, "1-берене. Салык\nСалык.", act=act, lang="kg")])
    mapping = ["--code=act.code", "--text=text", "--order=n", "--language=lang", "--edition=act.day"]
    mapping += ["--title=act.name", "--status=act.state", "--aliases=act.also"]

    assert "Editions added: 3 (1 earlier" in run(cluster, *mapping)
    latest = Edition.objects.get(language="ru", is_latest=True)
    assert (latest.title, latest.date, latest.document.status) == ("Кодекс", date(2021, 10, 28), "Действует")
    in_order = Fragment.objects.filter(edition=latest).order_by("position")
    assert [each.article for each in in_order] == [str(n) for n in range(1, 13)]
    assert [retrieval.search(systems.current(), text)[0].id for text in ("салык", "3-38")] == ["4", "4"]
    events = AuditEvent.objects.count()
    assert "Documents added or changed: 0" in run(cluster, *mapping)
    assert AuditEvent.objects.count() == events
    [node] = opensearch("GET", "_nodes/stats/indices/search")["nodes"].values()
    assert node["indices"]["search"]["scroll_current"] == 0


@pytest.mark.server_only
def test_writes_during_an_import_are_not_seen(cluster, monkeypatch):
    monkeypatch.setattr(source, "PAGE", 2)
    fill_index([piece(n, "старый") for n in range(6)])
    index = source.Index(cluster, INDEX, {"document_code": "code", "text": "text", "order": "n"}, "ru")
    [line] = index.read([], lambda done, total: fill_index([piece(n, "новый") for n in range(9)]))
    assert line.fields["text"].split() == ["старый"] * 6


def test_overlap_is_removed_only_when_asked_and_only_where_it_is_long(store, endpoint):
    texts = [
        "Налог платят все, кто получает доход в стране",
        "кто получает доход в стране, раз в год.",
        "год.",
    ]
    for options, expected in [
        ([], "\n".join(texts)),
        (["--overlapping"], "Налог платят все, кто получает доход в стране, раз в год.\nгод."),
    ]:
        endpoint.answer = scrolling([piece(n, text) for n, text in enumerate(texts)])
        run(endpoint.url, *MAPPING, *options)
        assert Fragment.objects.get(edition__is_latest=True).text == expected


def test_a_heading_kept_in_its_own_field_opens_its_article_once(store, endpoint):
    first, second = "Статья 1. Налог", "Статья 2. Сбор"
    pieces = [piece("9", "А.", h=first), piece("10", "Б.", h=first), piece("11", f"{second}\nВ.", h=second)]
    endpoint.answer = scrolling(pieces)
    run(endpoint.url, *MAPPING, "--heading=h")
    stored = Fragment.objects.order_by("position").values_list("heading", "text")
    assert list(stored) == [(first, "А.\nБ."), (second, "В.")]


def test_with_no_order_each_hit_is_a_whole_edition(store, endpoint):
    endpoint.answer = scrolling([{"text": "Налог."}, {"text": "Сбор."}])
    run(endpoint.url, "--code=_id", "--text=text", "--all-in=ru")
    assert sorted(Document.objects.values_list("code", flat=True)) == ["f0", "f1"]


def test_one_day_in_any_spelling_is_one_edition(store, endpoint):
    days = ["2021-10-28T00:00:00Z", "28.10.2021", 1635379200000]
    endpoint.answer = scrolling([piece(n, day=day) for n, day in enumerate(days)])
    run(endpoint.url, *MAPPING, "--edition=day")
    assert Edition.objects.get().date == date(2021, 10, 28)


def test_every_bad_hit_is_named_by_its_id_and_nothing_is_stored(store, endpoint):
    endpoint.answer = scrolling([piece(0), piece(1, code=None), piece("two"), piece(3, None), piece(4, "\0")])
    assert refusal(endpoint.url, *MAPPING, "--status=stauts") == [
        "Hit 'f1': `document_code` is missing or empty.",
        "Hit 'f2': `order` must be a number, not \"two\".",
        "Hit 'f3': `text` is missing.",
        "Hit 'f4': `text` holds a NUL character at character 1.",
        f"{INDEX}: No hit has the field `stauts`.",
    ]


def test_fragments_that_do_not_make_one_edition_are_refused(store, endpoint):
    endpoint.answer = scrolling([piece(1, name="Кодекс"), piece(1, name="Закон")])
    twins, titles = refusal(endpoint.url, *MAPPING, "--title=name")
    assert "Hit 'f0' and Hit 'f1' hold the same place" in twins
    assert "'Кодекс' (Hit 'f0') and 'Закон' (Hit 'f1')" in titles


def test_a_wrong_mapping_stops_early_and_frees_the_snapshot(store, endpoint):
    endpoint.answer = scrolling([piece(n, code=None) for n in range(500)], [piece(500)])
    assert len(refusal(endpoint.url, *MAPPING)) == limits.PROBLEMS + 1
    assert [request.method for request in endpoint.requests] == ["POST", "DELETE"]


@pytest.mark.parametrize(
    ("last", "cause"),
    [(Raw(status=404), "HTTP 404"), (Raw(b'{"_shards": {"failed": 1}}'), "in part"), ([], "in part (1/2)")],
)
def test_a_scroll_that_breaks_off_stores_nothing(store, endpoint, last, cause):
    endpoint.answer = scrolling([piece(0)], last, total=2)
    assert cause in refusal(endpoint.url, *MAPPING)[0]


def test_an_empty_index_is_refused(store, endpoint):
    endpoint.answer = scrolling()
    assert refusal(endpoint.url, *MAPPING) == [f"{INDEX}: The index holds no fragments."]


def test_a_host_that_is_not_allowed_is_not_read(store):
    with serving() as server:
        assert "not an allowed host" in refusal(server.url, *MAPPING)[0]
    assert server.requests == []
