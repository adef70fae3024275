"""The annotation guide's JSON file: reading it, naming its faults, and writing it. It needs no store."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from core.canonical import readable_json, sha256
from core.errors import Refused
from search.analysis import normalise
from search.language import language_code

FIELDS = ("id", "language", "query", "relevant_document_codes")
DEFAULT_QUOTAS = {"ru": 25, "ky": 25}

_ID = re.compile(r"([a-z]{2,3})-(0[1-9]|[1-9][0-9]{1,4})")
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|(//[^\n]*|#[^\n]*|/\*.*?\*/)', re.DOTALL)


@dataclass(frozen=True)
class Record:
    id: str
    language: str
    query: str
    relevant_document_codes: list[str]


@dataclass
class GuideFile:
    """What could be read, and the faults met on the way."""

    records: list[Record] = field(default_factory=list)
    envelope: str = ""  # JSON: the key of the records, and the object around them
    faults: list[str] = field(default_factory=list)


def slot_id(language: str, number: int) -> str:
    return f"{language}-{number:02}"


def parse_slot_id(text: str) -> tuple[str, int] | None:
    match = _ID.fullmatch(text)
    return (match[1], int(match[2])) if match else None


def wording_key(wording: str) -> str:
    """Equal for wordings that differ only in case, spacing, punctuation or the spelling of letters."""
    return sha256(" ".join(re.findall(r"\w+", normalise(wording))))


def write(records: Sequence[Record], envelope: str = "") -> bytes:
    content: Any = [vars(record) for record in records]
    if envelope:
        key, around = json.loads(envelope)
        content = {**around, key: content}
    return readable_json(content).encode()


def read(data: bytes) -> GuideFile:
    """Read a filled or unfilled file. Raises only where no record can be read at all."""
    file = GuideFile()
    content = _parse(data, file.faults)
    if isinstance(content, dict):
        keys = [key for key, value in content.items() if isinstance(value, list) and dict in map(type, value)]
        if len(keys) == 1:
            file.envelope = json.dumps([keys[0], {**content, keys[0]: []}])
            content = content[keys[0]]
    if not isinstance(content, list):
        raise Refused(
            *file.faults, "The file must be a list of records, or an object that holds one such list."
        )
    for position, item in enumerate(content, 1):
        faults: list[str] = []
        record = _record(item, faults)
        file.records.append(record)
        file.faults += [f"{place(position, record)}: {fault}" for fault in faults]
    file.faults += _repeats(file.records)
    return file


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
    return f"record {position} ({record.id})" if parse_slot_id(record.id) else f"record {position}"


def _parse(data: bytes, faults: list[str]) -> Any:
    def blank_comment(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        line = match.string.count("\n", 0, match.start()) + 1
        faults.append(f"line {line}: a comment, which JSON does not allow.")
        return re.sub(r"[^\n]", " ", match[1])

    def checked_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                faults.append(f"record {dict(pairs).get('id')!r}: the field {key!r} is repeated.")
        return dict(pairs)

    try:
        text = _STRING_OR_COMMENT.sub(blank_comment, data.decode(json.detect_encoding(data)))
        content = json.loads(text, object_pairs_hook=checked_object)
        json.dumps(content, ensure_ascii=False, allow_nan=False).encode()
    except UnicodeError as error:
        raise Refused(f"The file is not Unicode text ({error.args[-1]}). Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise Refused(*faults, f"The file is not valid JSON: {error}.") from error
    return content


def _record(item: Any, faults: list[str]) -> Record:
    if not isinstance(item, dict):
        faults.append("it is not an object.")
        return Record("", "", "", [])
    faults += [f"extra field {name!r}." for name in item if name not in FIELDS]
    faults += [f"the field {name!r} is missing." for name in FIELDS if name not in item]

    def typed(name: str, empty: Any, expected: str) -> Any:
        value = item.get(name, empty)
        if isinstance(value, type(empty)):
            return value
        faults.append(f"{name!r} must be {expected}.")
        return empty

    record = Record(
        id=typed("id", "", "a string").strip(),
        language=language_code(typed("language", "", "a string")),
        query=typed("query", "", "a string"),
        relevant_document_codes=_codes(typed("relevant_document_codes", [], "a list"), faults),
    )
    slot = parse_slot_id(record.id)
    if "id" in item and not slot:
        faults.append(f"the id {record.id!r} is not of the form ru-01.")
    elif slot and "language" in item and slot[0] != record.language:
        faults.append(f"the language {record.language!r} contradicts the id.")
    return record


def _codes(values: list[Any], faults: list[str]) -> list[str]:
    from search import codes  # Its messages need Django, and `taraza verify` imports this module without it.

    found: list[str] = []
    for value in values:
        code = str(value).strip()
        if type(value) not in (str, int):
            faults.append(f"the code {json.dumps(value, ensure_ascii=False)} must be a string.")
        elif problem := codes.problem(code):
            faults.append(f"the code {code!r}: {problem}")
        elif code in found:
            faults.append(f"the code {code!r} is repeated.")
        else:
            found.append(code)
    return found


def _repeats(records: Sequence[Record]) -> Iterator[str]:
    ids: dict[str, int] = {}
    wordings: dict[str, str] = {}
    for position, record in enumerate(records, 1):
        here = place(position, record)
        if record.id and ids.setdefault(record.id, position) != position:
            yield f"{here}: the id is repeated from record {ids[record.id]}."
        if record.query.strip() and (first := wordings.setdefault(wording_key(record.query), here)) != here:
            yield f"{here}: the query is repeated from {first}."
