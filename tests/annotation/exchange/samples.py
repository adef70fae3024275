"""Files made for the tests, and reading them with no store."""

import io
import zipfile

import pytest
import xlsxwriter

from annotation.exchange import reading
from annotation.exchange.gathering import Options
from annotation.exchange.released import Released
from core.errors import Refused

RU, KY = "сколько дней длится ежегодный отпуск, если стаж мал?", "эмгек өргүүсү канча күн"


def opened(*files, **options):
    """Each file is its content, or its name and content."""
    named = [file if isinstance(file, tuple) else ("list.csv", file) for file in files]
    given = [(name, content.encode() if isinstance(content, str) else content) for name, content in named]
    return reading.read(given, Options(["ky", "ru"], **options))


def read(*files, **options):
    file = opened(*files, **options)
    assert file.faults == []
    return [(record.language, record.query, record.relevant_document_codes) for record in file.records]


def faults(*files, **options):
    with pytest.raises(Refused) as caught:
        raise Refused(*opened(*files, **options).faults)
    return caught.value.problems


def xlsx(*sheets):
    """Each sheet is its rows, or its cells by (row, column)."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "default_date_format": "mmm-yy"}) as book:
        for cells in sheets:
            sheet = book.add_worksheet()
            if isinstance(cells, list):
                cells = {(y, x): value for y, row in enumerate(cells) for x, value in enumerate(row)}
            for (y, x), value in cells.items():
                sheet.write(y, x, value)
    return "list.xlsx", buffer.getvalue()


def ods(rows):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Лист1">{table}</table:table>')
    return "list.ods", buffer.getvalue()


def released(*queries):
    """Each query is its slot, wording, need, relevant codes and other codes."""
    signed = [
        {"id": slot, "language": slot[:2], "query": wording, "need": need}
        | {"origin": "sample", "kind": "topic", "law": "either"}
        | {"verdicts": [*_verdicts(relevant, "relevant"), *_verdicts(others, "not_relevant")]}
        for slot, wording, need, relevant, others in queries
    ]
    return Released({"set": "laws", "release": 1, "frozen_at": "2026-03-01T10:00:00+00:00"}, signed)


def _verdicts(codes, verdict):
    return [{"code": code, "verdict": verdict, "reason": "", "evidence": None} for code in codes]
