"""The annotation guide's JSON file: reading it, naming its faults, and writing it. It needs no store."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotation.exchange import json_text
from core import limits
from core.canonical import readable_json, sha256, whole
from core.errors import Refused
from core.files import text_of
from core.translation import gettext as _
from search import letters
from search.analysis import normalise
from search.language import language_code

FIELDS = ("id", "language", "query", "relevant_document_codes")
DEFAULT_QUOTAS = {"ru": 25, "ky": 25}

_ID = re.compile(r"([a-z]{2,3})-(0[1-9]|[1-9][0-9]{1,4})")
# Nothing here can fail once it has begun, so an unclosed string or comment is not scanned again and again.
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|(//[^\n]*|#[^\n]*|/\*.*?(?:\*/|\Z))', re.DOTALL)


@dataclass(frozen=True)
class Record:
    """The guide's four fields, and what other formats add. Only those may leave the id or language empty."""

    id: str
    language: str
    query: str
    relevant_document_codes: list[str]
    need: str = ""
    place: str = field(default="", compare=False)  # in its file
    guessed: bool = False  # The language is only the likeliest.


@dataclass
class GuideFile:
    """What could be read, and the faults met on the way."""

    records: list[Record] = field(default_factory=list)
    envelope: str = ""  # JSON: the key of the records, and the object around them
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what a person should know, but stops no import


def slot_id(language: str, number: int) -> str:
    return f"{language}-{number:02}"


def parse_slot_id(text: str) -> tuple[str, int] | None:
    match = _ID.fullmatch(text)
    return (match[1], int(match[2])) if match else None


def wording_key(wording: str) -> str:
    """Equal for wordings that differ only in case, spacing, punctuation or the spelling of letters."""
    return sha256(" ".join(re.findall(r"\w+", normalise(wording))))


def write(records: Sequence[Record], envelope: str = "") -> bytes:
    content: Any = [{name: getattr(record, name) for name in FIELDS} for record in records]
    if envelope:
        key, around = json.loads(envelope)
        content = {**around, key: content}
    return readable_json(content).encode()


def read(data: bytes, name: str = "file") -> GuideFile:
    return read_text(text_of(data, name))


def read_text(text: str, *, quote_codes: bool = True) -> GuideFile:
    """Read a filled or unfilled file. Raises only where no record can be read at all.

    Without `quote_codes` a fault names a code by its position, and so may be shown to a judge.
    """
    file = GuideFile()
    content = _parse(text, file.faults)
    if isinstance(content, dict):
        keys = [key for key, value in content.items() if isinstance(value, list) and dict in map(type, value)]
        if len(keys) == 1:
            file.envelope = json.dumps([keys[0], {**content, keys[0]: []}])
            content = content[keys[0]]
    if not isinstance(content, list):
        problem = _("The file must be a list of records, or an object that holds one such list.")
        raise Refused(*file.faults, problem)
    if len(content) > limits.QUERIES:
        raise too_many_queries()
    for position, item in enumerate(content, 1):
        faults: list[str] = []
        record = _record(item, faults, quote_codes)
        file.records.append(record)
        file.faults += [f"{place(position, record)}: {fault}" for fault in faults[: limits.PROBLEMS]]
        if len(file.faults) >= limits.PROBLEMS:
            raise Refused(*file.faults[: limits.PROBLEMS], _("There are more problems than these."))
    file.faults += [*_repeats(file.records), *_lost_letters(file.records)]
    return file


def too_many_queries() -> Refused:
    return Refused(_("One import takes at most %(limit)d queries.") % {"limit": limits.QUERIES})


def unfinished(records: Sequence[Record], quotas: Mapping[str, int]) -> Iterator[str]:
    """What keeps readable records from being a finished set with these quotas."""
    if len(records) != sum(quotas.values()):
        yield f"count: there are {len(records)} records, and there must be {sum(quotas.values())}."
    languages = Counter(record.language for record in records)
    for language, size in quotas.items():
        if languages[language] != size:
            yield f"quota: there are {languages[language]} records in {language}, and there must be {size}."
    expected = [slot_id(language, n) for language, size in quotas.items() for n in range(1, size + 1)]
    present, allowed = {record.id for record in records}, set(expected)
    if missing := [slot for slot in expected if slot not in present]:
        yield f"id: no record has the id {', '.join(missing)}."
    for position, record in enumerate(records, 1):
        if parse_slot_id(record.id) and record.id not in allowed:
            yield f"{place(position, record)}: the id is outside the quota."
        if not record.query.strip():
            yield f"{place(position, record)}: the query is empty."
        if not record.relevant_document_codes:
            yield f"{place(position, record)}: there are no codes in relevant_document_codes."


def place(position: int, record: Record) -> str:
    numbered = record.place or _("record %(number)d") % {"number": position}
    return f"{numbered} ({record.id})" if parse_slot_id(record.id) else numbered


def _parse(text: str, faults: list[str]) -> Any:
    def blank_comment(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        if len(faults) == limits.PROBLEMS:
            raise Refused(_("There are more problems than these."))
        line = text.count("\n", 0, match.start()) + 1
        faults.append(_("line %(number)d: a comment, which JSON does not allow.") % {"number": line})
        return re.sub(r"[^\n]", " ", match[1])

    def checked_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        made = dict(pairs)
        if len(made) < len(pairs):
            repeated = [key for key, count in Counter(key for key, _value in pairs).items() if count > 1]
            fault = _("record %(id)s: the field %(field)s is repeated.")
            faults.extend(fault % {"id": repr(made.get("id"))[:40], "field": repr(key)} for key in repeated)
        return made

    try:
        return json_text.parse(_STRING_OR_COMMENT.sub(blank_comment, text), checked_object)
    except Refused as refusal:
        raise Refused(*faults, *refusal.problems) from refusal


def _record(item: Any, faults: list[str], quote_codes: bool) -> Record:
    if not isinstance(item, dict):
        faults.append(_("it is not an object."))
        return Record("", "", "", [])
    extra, missing = _("extra field %(field)s."), _("the field %(field)s is missing.")
    faults += [extra % {"field": repr(name)} for name in item if name not in FIELDS]
    faults += [missing % {"field": repr(name)} for name in FIELDS if name not in item]

    def typed(name: str, empty: Any) -> Any:
        value = item.get(name, empty)
        if isinstance(value, type(empty)):
            return value
        fault = _("%(field)s must be a string.") if empty == "" else _("%(field)s must be a list.")
        faults.append(fault % {"field": repr(name)})
        return empty

    record = Record(
        id=typed("id", "").strip(),
        language=language_code(typed("language", "")),
        query=typed("query", ""),
        relevant_document_codes=_codes(typed("relevant_document_codes", []), faults, quote_codes),
    )
    slot = parse_slot_id(record.id)
    if "id" in item and not slot:
        faults.append(_("the id %(id)s is not of the form ru-01.") % {"id": repr(record.id)})
    elif slot and "language" in item and slot[0] != record.language:
        faults.append(_("the language %(code)s contradicts the id.") % {"code": repr(record.language)})
    return record


def _codes(values: list[Any], faults: list[str], quoted: bool) -> list[str]:
    from search import codes  # Its messages need Django, and `taraza verify` imports this module without it.

    found: dict[str, None] = {}
    for position, value in enumerate(map(whole, values), 1):
        code, sound_type = str(value).strip(), type(value) in (str, int)
        shown = repr(code) if sound_type else json.dumps(value, ensure_ascii=False)
        named = {"code": shown if quoted else f"№ {position}"}
        if not sound_type:
            faults.append(_("the code %(code)s must be a string.") % named)
        elif problem := codes.problem(code):
            faults.append(_("the code %(code)s: %(problem)s") % {**named, "problem": problem})
        elif code in found:
            faults.append(_("the code %(code)s is repeated.") % named)
        else:
            found[code] = None
        if len(faults) > limits.PROBLEMS:
            break
    return list(found)


def _repeats(records: Sequence[Record]) -> Iterator[str]:
    ids: dict[str, int] = {}
    wordings: dict[str, str] = {}
    for position, record in enumerate(records, 1):
        here = place(position, record)
        if record.id and ids.setdefault(record.id, position) != position:
            yield f"{here}: " + _("the id is repeated from record %(number)d.") % {"number": ids[record.id]}
        if record.query.strip() and (first := wordings.setdefault(wording_key(record.query), here)) != here:
            yield f"{here}: " + _("the query is repeated from %(place)s.") % {"place": first}


def _lost_letters(records: Sequence[Record]) -> Iterator[str]:
    intact = letters.survived(record.query for record in records)
    for position, record in enumerate(records, 1):
        if problem := letters.problem(record.query, record.language, intact_file=intact):
            yield f"{place(position, record)}: {problem}"
