import gzip
import json
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement

from core.errors import Refused
from search.cutting import cut
from search.sources import masthead, word_docx


def test_paragraphs_and_tables_come_in_order_with_their_superscripts(tmp_path):
    document = docx.Document()
    document.styles.add_style("Raised", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    heading = document.add_paragraph("Статья 21")
    heading.add_run("1").font.superscript = True
    heading.add_run(".\tСтавки")
    cells = document.add_table(1, 3).rows[0].cells
    cells[0].merge(cells[1]).text, cells[2].text = "За год", "5"
    last = document.add_paragraph("Статья 21")
    last.add_run("2", "Raised")
    last.add_run("скрыто").font.hidden = True
    for change, text in (("w:del", " старое"), ("w:ins", ". Новое")):
        tracked = OxmlElement(change)
        tracked.append(last.add_run(text).element)
        last._p.append(tracked)
    document.save(tmp_path / "act.docx")
    assert word_docx.text(tmp_path / "act.docx") == "Статья 21¹. Ставки\nЗа год | 5\nСтатья 21². Новое"


def test_a_broken_file_is_refused(tmp_path):
    path = tmp_path / "act.docx"
    docx.Document().save(path)
    whole = path.read_bytes()
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for content in (b"", b"\xd0\xcf\x11\xe0 an old .doc", whole[: len(whole) // 2]):
        path.write_bytes(content)
        with pytest.raises(Refused, match="not a DOCX file"):
            word_docx.text(path)
    for changed in ({"a.txt": b""}, *(members | {"word/document.xml": xml} for xml in (b"<w:", b"<a/>"))):
        with ZipFile(path, "w") as archive:
            for name, content in changed.items():
                archive.writestr(name, content)
        with pytest.raises(Refused, match="not a DOCX file"):
            word_docx.text(path)


def test_a_file_that_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("core.limits.WORD_FILE", 1 << 20)
    with ZipFile(tmp_path / "act.docx", "w", ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * (2 << 20))
    with pytest.raises(Refused, match="more than 1 MB"):
        word_docx.text(tmp_path / "act.docx")


def test_the_real_file_gives_the_articles_and_requisites_of_the_same_act_in_the_corpus(shared_data):
    with gzip.open(shared_data / "acts/acts.jsonl.gz") as lines:
        known = json.loads(next(line for line in lines if b'"x-law-2009-57"' in line))
    text = word_docx.text(shared_data / "acts/law-2009-57-ky.docx")
    assert [piece for piece in cut(text) if piece.article] == [p for p in cut(known["text"]) if p.article]
    stated = ("title", "type", "number", "adopted", "edition", "status")
    assert masthead.read(text) == {name: known[name] for name in stated}
