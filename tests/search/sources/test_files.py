import json
from datetime import date

import docx
import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command

from core.errors import Refused
from search import uploads
from search.models import Document, Edition, Fragment
from tests.search.corpora import act, load, load_files, write
from tests.search.sources.ministry import KYRGYZ, RUSSIAN, page
from tests.store import settle

HTML = page("ЗАКОН", "от 3 мая 2010 года № 7", "Об отдыхе", "Статья 21<sup>1</sup>. Отпуск", RUSSIAN)


def saved(path, content=HTML):
    path.write_text(content)
    return path


def test_a_file_s_name_gives_its_code_or_alias_and_its_ending_gives_its_kind(store, tmp_path):
    load([act("112", "Текст.", aliases=["3-38"])])
    document = docx.Document()
    document.add_paragraph(KYRGYZ)
    document.save(tmp_path / "3-38-KG (1).DOCX")
    load_files(
        tmp_path / "3-38-KG (1).DOCX",
        saved(tmp_path / "3-38-ru.htm"),
        saved(tmp_path / "5-ru.json", json.dumps({"id": 1, "contentRu": HTML}, indent=2)),
        write(tmp_path / "acts.json", [act("6", "Текст.")]),
    )
    assert set(Edition.objects.filter(is_latest=True).values_list("document__code", "language", "title")) == {
        ("112", "ky", ""),
        ("112", "ru", "Об отдыхе"),
        ("5", "ru", "Об отдыхе"),
        ("6", "ru", "Акт"),
    }
    assert list(Fragment.objects.filter(article="21-1").values_list("text", flat=True)) == [RUSSIAN] * 2


def test_options_come_before_the_name_and_the_text(store, tmp_path):
    options = ["--code", "9", "--title", "Иное", "--edition", "01.02.2020", "--status", "Действует"]
    call_command("import_corpus", saved(tmp_path / "8-ru.html"), saved(tmp_path / "a.html", KYRGYZ), *options)
    assert set(Edition.objects.values_list("language", "title", "date")) == {
        (language, "Иное", date(2020, 2, 1)) for language in ("ru", "ky")
    }
    assert Document.objects.values_list("code", "number", "status").get() == ("9", "7", "Действует")


def test_html_that_word_saved_in_another_encoding_is_the_same_edition(store, tmp_path):
    load_files(saved(tmp_path / "5-ru.html"))
    for encoding in ("cp1251", "utf-16"):
        (tmp_path / "5-ru.html").write_bytes(HTML.encode(encoding, "xmlcharrefreplace"))
        assert load_files(tmp_path / "5-ru.html").documents == 0


def test_each_unclear_or_unreadable_file_is_refused_with_what_to_do(store, tmp_path):
    (tmp_path / "5-ru.html").write_bytes(b"\x98\xff\xfe")
    advice = {
        saved(tmp_path / "закон.html"): "such as 112309-ru.html, or give --code",
        saved(tmp_path / "GetEdition-7-ru.html"): "an edition's, not the act's code",
        saved(tmp_path / "1-ky.html"): "reads as ru",
        saved(tmp_path / "2-ru.doc"): "save it as .docx",
        saved(tmp_path / "3-ru.html", "<img src=scan.png>"): "no text",
        saved(tmp_path / "4-ru.json", '{"contentRu": "<p>'): "not one whole reply",
        tmp_path / "5-ru.html": "Save it as UTF-8",
        tmp_path / "6-ru.docx": "No such file",
    }
    with pytest.raises(Refused) as refusal:
        load_files(saved(tmp_path / "7-ru.html"), *advice)
    for problem, (path, words) in zip(refusal.value.problems, advice.items(), strict=True):
        assert problem.startswith(f"{path}: ")
        assert words in problem
    assert not Document.objects.exists()


def test_one_code_is_not_given_to_two_texts_of_one_edition_or_to_json_lines(store, tmp_path):
    paths = [saved(tmp_path / "a.html"), saved(tmp_path / "b.html", f"{HTML[:-6]}<p>Ещё.")]
    with pytest.raises(Refused, match=r"b\.html: .* same edition as .*a\.html.*\n.*own fields"):
        call_command("import_corpus", *paths, write(tmp_path / "acts", [act("1", "Текст.")]), "--code", "9")


def test_an_upload_is_read_by_the_name_that_its_sender_gave_it(people):
    sent = [
        uploads.receive(people.engineer, ContentFile(HTML.encode(), n)) for n in ("4-ru.html", "акт.html")
    ]
    settle()
    sent[1].refresh_from_db()
    assert sent[1].error.startswith("акт.html: The file does not say its act's code.")
    assert Fragment.objects.get(article="21-1").edition.document.code == "4"
