"""Spreadsheets: XLSX, XLS and ODS are read, and XLSX is written."""

import io
import json
import signal
import subprocess
import sys
import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from annotation.exchange import cells, sheet_dump, tables
from annotation.exchange.released import Released, grade
from annotation.exchange.rows import Remarks, Row
from core import files, limits
from core.errors import Refused

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_QUERIES = {"id": 8, "language": 10, "query": 50, "need": 70, "origin": 16, "kind": 12, "law": 12}  # widths
_VERDICTS = {"id": 8, "query": 50, "code": 14, "rating": 8, "reason": 18, "article": 10, "edition": 12}


def write(release: Released) -> bytes:
    import xlsxwriter  # Only this export needs it, and every start of the server would pay for it.

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"title": release.name, "created": datetime.fromisoformat(release.frozen_at)})
        _sheet(book, "Queries", _QUERIES, [[query[name] for name in _QUERIES] for query in release.queries])
        verdicts = []
        for query, entry in release.labels():
            cited = entry["evidence"] or {}
            about = [entry["reason"], cited.get("article"), cited.get("edition")]
            verdicts.append([query["id"], query["query"], entry["code"], str(grade(entry)), *about])
        _sheet(book, "Verdicts", _VERDICTS, verdicts)
    return buffer.getvalue()


def _sheet(book: Any, name: str, widths: dict[str, int], table: Sequence[Sequence[str | None]]) -> None:
    """Every cell is a string in a column formatted as text: no formula runs, and 3-38 stays 3-38."""
    sheet = book.add_worksheet(name)
    text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
    for column, width in enumerate(widths.values()):
        sheet.set_column(column, column, width, text)
    sheet.write_row(0, 0, widths, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    for number, row in enumerate(table, 1):
        for column, value in enumerate(row):
            if value and value.startswith("<r>"):  # XlsxWriter would take it for markup of its own.
                sheet.write_rich_string(number, column, value[0], value[1], value[2:], text)
            elif value:
                sheet.write_string(number, column, value, text)


def read(content: bytes, name: str, remarks: Remarks) -> Iterator[Row]:
    """Every visible sheet that has a header; or, if none has, the first."""
    sheets = {}
    for title, table in _load(content, name).items():
        lines: list[tables.Line] = [line for line in enumerate(table, 1) if any(map(cells.filled, line[1]))]
        if lines:
            sheets[f"{name} [{title}]"] = lines
    chosen = [place for place, lines in sheets.items() if tables.header(lines)[0]] or list(sheets)[:1]
    for place, lines in sheets.items():
        if place in chosen:
            yield from tables.read(lines, place, remarks, delimited=False)
        else:
            remarks.note(place, _("This sheet has no header, and was left out."))


def _load(content: bytes, name: str) -> dict[str, list[list[cells.Cell]]]:
    unreadable = _("This is not an XLSX, XLS or ODS workbook, or it is damaged or has a password.")
    too_large = _("This workbook is too large. The limits are %(rows)d rows and %(cells)d cells.")
    too_large %= {"rows": limits.ROWS, "cells": limits.CELLS}
    if content.startswith(ZIP):
        try:
            members = zipfile.ZipFile(io.BytesIO(content)).infolist()
        except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
            raise Refused(f"{name}: {unreadable}") from error
        if sum(member.file_size for member in members) > limits.UNPACKED_WORKBOOK:
            raise files.too_large(name, limits.UNPACKED_WORKBOOK)
    caps = map(str, (limits.WORKBOOK_MEMORY, limits.ROWS, limits.CELLS))
    command = [sys.executable, "-P", str(Path(sheet_dump.__file__)), *caps]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=limits.WORKBOOK_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise Refused(f"{name}: {too_large}") from error
    if done.returncode:
        aborted = done.returncode in (sheet_dump.TOO_LARGE, -signal.SIGABRT)
        past_a_cap = aborted or b"Cell limit exceeded" in done.stderr  # calamine's own, far above ours
        raise Refused(f"{name}: {too_large if past_a_cap else unreadable}")
    return json.loads(done.stdout)
