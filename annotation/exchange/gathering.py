"""From rows to records: joining what the files say of each query, and telling its language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from django.utils.translation import gettext as _

from annotation.exchange.rows import Remarks, Row
from annotation.guide_format import Record, slot_id, too_many_queries, wording_key
from core import limits
from search import language as languages
from search import letters

_NAMES = {
    **dict.fromkeys(["russian", "русский", "рус", "ру", "орусча", "орус"], "ru"),
    **dict.fromkeys(["kyrgyz", "kirghiz", "кыргызча", "кыргызский", "киргизский", "кыргыз", "кырг"], "ky"),
    **dict.fromkeys(["кыр", "кг", "kgz", "kyr"], "ky"),
}


@dataclass(frozen=True)
class Options:
    languages: Sequence[str]  # those that the store knows
    language: str = ""  # of the queries whose file states none
    threshold: float = 1


@dataclass
class _Query:
    first: Row
    slot: str = ""
    language: str = ""
    need: str = ""
    grades: dict[str, float] = field(default_factory=dict)


def gather(rows: Sequence[Row], options: Options, remarks: Remarks) -> list[Record]:
    """In the order in which the queries first appear. A slot's id with nothing beside it is an open slot."""
    key_of = cache(wording_key)
    queries: dict[str, _Query] = {}
    by_id: dict[str, set[str]] = {}
    for row in rows:
        if row.query:
            _add(queries.setdefault(key_of(row.query), _Query(row)), row, options, remarks)
            by_id.setdefault(_slot(row.id, options) or row.id, set()).add(key_of(row.query))
            if len(queries) > limits.QUERIES:
                raise too_many_queries()
    open_slots, told = {}, set()
    for row in (row for row in rows if not row.query):
        slot = _slot(row.id, options)
        keys = by_id.get(slot or row.id, set()) if row.id else set()
        if len(keys) == 1:
            _add(queries[next(iter(keys))], row, options, remarks)
        elif not (row.codes or row.need):
            if slot and not keys:
                open_slots[slot] = Record(slot, slot.split("-")[0], "", [], place=row.place)
        elif not row.id:
            remarks.fault(row.place, _("The query is empty, but the rest of the row is not."))
        elif row.id not in told:
            told.add(row.id)
            missing = _(
                "No file gives the wording of this query. Import the topics or queries with the labels."
            )
            remarks.fault(row.place, _("Several queries have this id.") if keys else missing)
    records = _records(list(queries.values()), options, remarks)
    return [*records, *open_slots.values()]


def _add(query: _Query, row: Row, options: Options, remarks: Remarks) -> None:
    first = {"place": query.first.place}
    slot, stated = row.id and _slot(row.id, options), row.language and _language(row.language)
    language = stated or slot.split("-")[0]
    if stated and stated not in options.languages:
        problem = _("The language is none of these: %(codes)s.") % {"codes": ", ".join(options.languages)}
        remarks.fault(row.place, problem)
    elif slot and not slot.startswith(f"{language}-"):
        remarks.fault(row.place, _("The language contradicts the id."))
    elif (slot and query.slot not in ("", slot)) or (language and query.language not in ("", language)):
        remarks.fault(row.place, _("The same query has another id or language in %(place)s.") % first)
    else:
        query.slot, query.language = query.slot or slot, query.language or language
    if row.query not in ("", query.first.query) or (row.need and query.need not in ("", row.need)):
        remarks.note(row.place, _("This repeats the query in %(place)s, whose texts are kept.") % first)
    query.need = query.need or row.need
    for code in row.codes:
        grade = options.threshold if row.grade is None else row.grade
        query.grades[code] = max(grade, query.grades.get(code, grade))


def _records(queries: list[_Query], options: Options, remarks: Remarks) -> list[Record]:
    intact = letters.survived(text for query in queries for text in (query.first.query, query.need))
    records, left_out = [], 0
    for query in queries:
        place, wording, language = query.first.place, query.first.query, query.language or options.language
        lost = (letters.problem(text, language, intact_file=intact) for text in (wording, query.need))
        if problem := next(filter(None, lost), None):
            remarks.fault(place, problem)
        codes = [code for code, grade in query.grades.items() if grade >= options.threshold]
        left_out += len(query.grades) - len(codes)
        language = language or _detected(wording, options.languages)
        if letters.doubtful(wording, language):
            remarks.note(place, _("Check that no “?” here stands for a lost ң, ө or ү."))
        records.append(Record(query.slot, language, wording, codes, query.need, place))
    if left_out:
        note = _("Labels left out as unrated or rated below %(threshold)g: %(count)d.")
        remarks.notes.append(note % {"threshold": options.threshold, "count": left_out})
    return _with_guesses(records)


def _detected(wording: str, among: Sequence[str]) -> str:
    if "ky" in among and letters.KYRGYZ.search(wording) and set(among) <= {"ru", "ky", "en"}:
        return "ky"
    return languages.detect(wording, among) or ""


def _with_guesses(records: list[Record]) -> list[Record]:
    """The language of the query above: lists tend to go by language, and the model's guess is a coin toss."""
    near = next((record.language for record in records if record.language), "")
    settled = []
    for record in records:
        near = record.language or near
        settled.append(record if record.language else replace(record, language=near, guessed=True))
    return settled


def _language(written: str) -> str:
    word = re.split(r"[-_. ]", written.strip().lower())[0]
    return _NAMES.get(word) or languages.language_code(word)


def _slot(written: str, options: Options) -> str:
    """`ru-01`, from `RU-1` too. Any other id only joins the files of one import."""
    match = re.fullmatch(r"([A-Za-z]{2,3})[-_‐-―]0*([1-9][0-9]{0,4})", written.strip())
    language = languages.language_code(match[1]) if match else ""
    return slot_id(language, int(match[2])) if match and language in options.languages else ""
