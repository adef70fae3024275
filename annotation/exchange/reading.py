"""Reading the files of one import, each in whatever format its content shows."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from django.utils.translation import gettext as _

from annotation import guide_format
from annotation.exchange import beir, delimited, json_text, quepid, trec, workbench, workbooks
from annotation.exchange.gathering import Options, gather
from annotation.exchange.rows import Remarks, Row, TooManyFaults, places
from annotation.guide_format import GuideFile
from core import files, limits
from core.errors import Refused

type File = tuple[str, bytes]  # a name and the content

_JSON = re.compile(r'\s*+(?:\[\s*+(?:[\[\]{"]|//|/\*|#|\Z)|\{\s*+(?:["}]|//|/\*|#|\Z))')
_PEERS = {
    quepid.PAIRS: quepid.read_book,
    workbench.QUERIES: workbench.read_queries,
    workbench.JUDGMENTS: workbench.read_judgments,
}
_PEER_KEY = re.compile(rf'(?<!\\)"({"|".join(_PEERS)})"\s*:')


def read(given: Iterable[File], options: Options) -> GuideFile:
    """The records that could be read, with every fault that was met."""
    remarks, rows, guide = Remarks(), list[Row](), None
    try:
        for number, (name, content) in enumerate(given, 1):
            if number > limits.FILES:
                raise Refused(_("One import takes at most %(limit)d files.") % {"limit": limits.FILES})
            try:
                opened = _opened(name, content)
                if isinstance(opened, str) and _is_guide_file(opened, name):
                    guide = _guide_file(opened, name)
                else:
                    rows += islice(_rows(opened, name, remarks), limits.ROWS + 1)
            except Refused as refusal:
                remarks.faults += refusal.problems
            if guide and number > 1:
                raise Refused(_("The guide's file is a whole set. Import it by itself."))
            if len(rows) > limits.ROWS:
                raise Refused(_too_long(name))
        if guide:
            return guide
        records = gather(rows, options, remarks)
    except TooManyFaults:
        raise Refused(*remarks.faults[: limits.PROBLEMS], _("There are more problems than these.")) from None
    if not (records or remarks.faults):
        remarks.faults.append(_("There are no queries in this."))
    return GuideFile(records, "", list(dict.fromkeys(remarks.faults)), list(dict.fromkeys(remarks.notes)))


def _opened(name: str, content: bytes) -> str | bytes:
    """A workbook's bytes, or any other file's text."""
    if len(content) > limits.QUERY_FILE:
        raise files.too_large(name, limits.QUERY_FILE)
    content = files.unpacked(content, name, limits.QUERY_FILE)
    if content.startswith((workbooks.ZIP, workbooks.OLE)):
        return content
    text = files.text_of(content, name)
    if "\0" in text:
        place = places(name)(text.count("\n", 0, text.index("\0")) + 1)
        raise Refused(f"{place}: " + _("There is a NUL character. Save the file as XLSX or as CSV UTF-8."))
    if re.match(r"%PDF|\{\\rtf|\s*<(?:\?xml|!doctype|html|table)", text, re.IGNORECASE):
        raise Refused(f"{name}: " + _("This kind of file cannot be read. Save it as XLSX or as CSV UTF-8."))
    return text


def _is_json(text: str, name: str) -> bool:
    return bool(_JSON.match(text)) or name.lower().removesuffix(".gz").endswith(".json")


def _is_guide_file(text: str, name: str) -> bool:
    return _is_json(text, name) and not (_PEER_KEY.search(text) or _is_lines(text, name))


def _is_lines(text: str, name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(".jsonl") or beir.are_lines(text)


def _guide_file(text: str, name: str) -> GuideFile:
    try:
        return guide_format.read_text(text, quote_codes=False)
    except Refused as refusal:
        raise Refused(*(f"{name}: {problem}" for problem in refusal.problems)) from refusal


def _rows(opened: str | bytes, name: str, remarks: Remarks) -> Iterator[Row]:
    if isinstance(opened, bytes):
        return workbooks.read(opened, name, remarks)
    if _is_json(opened, name) and (key := _PEER_KEY.search(opened)):
        try:
            return _PEERS[key[1]](json_text.parse(opened), name, remarks)
        except Refused as refusal:
            raise Refused(f"{name}: {refusal}") from refusal
    if max(map(opened.count, "\r\n")) > limits.ROWS or sum(map(opened.count, "\t;,|")) > limits.CELLS:
        raise Refused(_too_long(name))
    if _is_lines(opened, name):
        return beir.read(opened, name, remarks)
    if trec.are_topics(opened):
        return trec.read_topics(opened, name, remarks)
    if trec.are_qrels(opened):
        return trec.read_qrels(opened, name, remarks)
    return delimited.read(opened, name, remarks)


def _too_long(name: str) -> str:
    problem = _("This is too much for one import. The limits are %(rows)d rows and %(cells)d cells.")
    return f"{name}: " + problem % {"rows": limits.ROWS, "cells": limits.CELLS}
