"""Help for whoever reads a document: where to open it, and what to search for next.

Neither asks the engine, so both serve any edition and keep working while search is down.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log

from search import kyrgyz
from search.analysis import fold, spans, tokens
from search.cutting import STRETCH
from search.models import Edition, Fragment

K1, B = 1.2, 0.75
HEADING_WEIGHT = 2.0
MAX_QUERY_TERMS = 20
MIN_TERM_LENGTH = 4
BACKGROUND = 200  # fragments of the corpus against which a word counts as common

# Every act is full of these, and a small corpus cannot show it.
_BOILERPLATE = {
    "ru": """статья статьей глава раздел часть пункт настоящий закон кодекс кыргызская республика года
        редакция соответствии случае порядок также который может должен должна иной предусмотренный
        установленный января февраля марта апреля июня июля августа сентября октября ноября декабря""",
    "ky": """берене статья глава бөлүм бөлүк бөлүгү пункт мыйзам мыйзамы кодекс кодекси кыргыз республикасы
        редакциясына ылайык жылдын каралган белгиленген учурда тартиби башка болуп тийиш мүмкүн тарабынан""",
}


def best_fragment(edition: Edition, text: str) -> Fragment:
    """The edition's best fragment for a query by BM25, or its first when no word matches.

    Analysing a long code takes a second, so words that begin with a query's stem are counted instead.
    """
    rows = list(edition.fragments.order_by("position").values_list("pk", "heading", "text"))
    headings, bodies = [fold(row[1]) for row in rows], [fold(row[2]) for row in rows]
    mean_length = sum(map(len, bodies)) / len(rows) or 1
    scores = [0.0] * len(rows)
    for term in list(dict.fromkeys(tokens(text, edition.language)))[:MAX_QUERY_TERMS]:
        stem = re.escape(term)
        if edition.language == "ky" and term[-1] in kyrgyz.VOICED:
            stem = f"{stem[:-1]}[{term[-1]}{kyrgyz.VOICED[term[-1]]}]"
        # The literal comes first, so that the regex engine can skip to it.
        find = re.compile(rf"{stem}(?<!\w{stem})" + (r"\b" if term.isdigit() else "")).findall
        counts = [
            HEADING_WEIGHT * len(find(heading)) + len(find(body)) / (1 - B + B * len(body) / mean_length)
            for heading, body in zip(headings, bodies, strict=True)
        ]
        rarity = _rarity(sum(map(bool, counts)), len(rows))
        scores = [score + rarity * count / (count + K1) for score, count in zip(scores, counts, strict=True)]
    return edition.fragments.get(pk=rows[scores.index(max(scores))][0])


def key_terms(fragments: Sequence[Fragment], *, exclude: str, limit: int = 8) -> list[str]:
    """Words that are frequent in these fragments and their titles but rare elsewhere, as they are written."""
    editions = Edition.objects.in_bulk({fragment.edition_id for fragment in fragments})
    weights: dict[tuple[str, str], float] = defaultdict(float)
    forms: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for fragment in fragments:
        language, title = editions[fragment.edition_id].language, editions[fragment.edition_id].title
        unwanted = set(tokens(f"{exclude} {_BOILERPLATE.get(language, '')}", language))
        for text, weight in ((title, 1.0), (fragment.heading, HEADING_WEIGHT), (fragment.text, 1.0)):
            for start, end, token in spans(text, language):
                word = text[start:end].lower()
                if token not in unwanted and len(word) >= MIN_TERM_LENGTH and word.isalpha():
                    weights[language, token] += weight
                    forms[language, token][word] += 1
    backgrounds = {edition.language: _background(edition.language) for edition in editions.values()}

    def distinctness(key: tuple[str, str]) -> float:
        language, token = key
        sample = backgrounds[language]
        return log(1 + weights[key]) * _rarity(sum(token in other for other in sample), len(sample))

    ranked = sorted(weights, key=distinctness, reverse=True)
    # The shortest form is the nearest to the dictionary's.
    return list(dict.fromkeys(min(forms[key], key=len) for key in ranked))[:limit]


def _rarity(having: int, among: int) -> float:
    return log(1 + (among - having + 0.5) / (having + 0.5))


def _background(language: str) -> list[set[str]]:
    """The tokens of fragments spread evenly over the corpus."""
    last = Fragment.objects.order_by("-pk").values_list("pk", flat=True)[0]
    first = Fragment.objects.order_by("pk").values_list("pk", flat=True)[0]
    spread = range(first, last + 1, (last - first) // BACKGROUND + 1)
    sample = Fragment.objects.filter(pk__in=spread, edition__language=language)
    return [set(tokens(text[:STRETCH], language)) for text in sample.values_list("text", flat=True)]
