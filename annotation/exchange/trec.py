"""TREC's topics and qrels. Topics as `id<TAB>query` are a table like any other."""

import re
from collections.abc import Iterator
from itertools import islice

from django.utils.translation import gettext as _

from annotation import bundle
from annotation.exchange import cells, rows
from annotation.exchange.released import Released
from annotation.exchange.rows import Remarks, Row

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "&#10;", "\r": "&#13;"}
_CHARACTERS = {entity: character for character, entity in _ENTITIES.items()} | {"&quot;": '"'}
_LABELS = {"num": "Number:", "title": "Topic:", "desc": "Description:"}
_QREL = re.compile(r"\s*(\S+)\s+(?:Q0|[\d.]+)\s+(\S+)\s+(\S+)\s*")
_RUN = re.compile(r"\s*\S+\s+Q0\s+\S+\s+\d+\s+\S+\s+\S+\s*")


def write_topics(release: Released) -> bytes:
    return "".join(
        f"<top>\n<num> Number: {query['id']}\n<title> {_title(query['query'])}\n\n"
        f"<desc> Description:\n{_escaped(query['need'])}\n\n<narr> Narrative:\n\n</top>\n\n"
        for query in release.queries
    ).encode()


def write_qrels(release: Released) -> bytes:
    return bundle.qrels(release.queries)


def are_topics(text: str) -> bool:
    return bool(re.match(r"\s*<top>", text, re.IGNORECASE))


def are_qrels(text: str) -> bool:
    """Judged by most of the first lines, since one query such as «статья 5 часть 2» has the same shape."""
    first = [line for _number, line in islice(_data(text[:10_000]), 20)]
    fields = [_QREL.fullmatch(line) for line in first]
    fitting = [match for match in fields if match and rows.is_number(match[3]) and _id_like(match)]
    return len(fitting) + sum(bool(_RUN.fullmatch(line)) for line in first) > len(first) / 2


def read_topics(text: str, name: str, remarks: Remarks) -> Iterator[Row]:
    before, *topics = re.split("<top>", text, flags=re.IGNORECASE)
    place_of, number = rows.places(name), before.count("\n") + 1
    for topic in topics:
        place = place_of(number)
        fields = {
            tag.lower(): body.strip() for tag, body in re.findall(r"<(\w+)>((?:[^<]|<(?!/?\w+>))*+)", topic)
        }
        id_, title, need = (_unescaped(fields.get(tag, "").removeprefix(_LABELS[tag])) for tag in _LABELS)
        if id_ and title and "</top>" in topic.lower():
            yield Row(place, id=id_, query=title, need=need)
        else:
            remarks.fault(place, _("This topic lacks its number, its title or its end."))
        number += topic.count("\n")


def read_qrels(text: str, name: str, remarks: Remarks) -> Iterator[Row]:
    place_of = rows.places(name)
    for number, line in _data(text):
        place = place_of(number)
        if match := _QREL.fullmatch(line):
            yield Row(
                place,
                id=cells.whole(match[1]),
                codes=remarks.codes(place, match[2]),
                grade=remarks.grade(place, match[3]),
            )
        elif _RUN.fullmatch(line):
            remarks.fault(name, _("This is a run, which holds no queries and no labels."))
            return
        else:
            remarks.fault(place, _("A line of qrels has four fields: the query's id, 0, a code and a grade."))


def _id_like(qrel: re.Match[str]) -> bool:
    return qrel[1].isascii() or qrel[0].split()[1] == "0"


def _data(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in rows.lines(text) if not line.lstrip().startswith("#"))


def _title(wording: str) -> str:
    """Readers drop a leading label, so a wording that opens with that word gets one more."""
    label = _LABELS["title"]
    return f"{label} {_escaped(wording)}" if wording.startswith(label) else _escaped(wording)


def _escaped(text: str) -> str:
    return text.translate(str.maketrans(_ENTITIES))


def _unescaped(body: str) -> str:
    unwrapped = " ".join(line.strip() for _number, line in rows.lines(body))
    return re.sub("|".join(_CHARACTERS), lambda entity: _CHARACTERS[entity[0]], unwrapped)
