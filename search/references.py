"""Deciding which act, and which article, a query refers to, and whether it does so beyond doubt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.db.models import Q, QuerySet

from search import citations, dictionary, exact, names
from search.acts import Acts
from search.citations import Citation
from search.models import Document, Edition, Fragment, LexicalIndex
from search.ranking import Match, Question, article_id

MAX_WORDS = 40  # of a query, in which a name is looked for
MAX_REWORDINGS = 8
MAX_ACTS = 3  # A reference that fits more acts equally well names none of them.
# Beside a name, these say which of its acts is meant, or nothing.
_OLD = re.compile("стар(?:ый|ого|ом|ая|ой)|прежн.*|эски|мурдагы|мурунку")
_FILLER = re.compile("нов(?:ый|ого|ом|ая|ой)|жаны|текст.*|редакци.*|принят(?:ый|ого|ая|ой)|[ндт][иыу]н")
_FOREIGN = re.compile("рф|рк|россии|российской|казахстана?|узбекистана?|ссср")


@dataclass(frozen=True)
class Reference:
    acts: list[Document] = field(default_factory=list)
    words: Sequence[str] = ()  # of the query, that named them
    pinned: list[Match] = field(default_factory=list)  # only when the query leaves no doubt


def find(index: LexicalIndex, question: Question, cited: Citation, language: str, glossary: str) -> Reference:
    """`glossary` is the text of the system's dictionary for the language."""
    lookup, whole = Acts(index, question, language), question.text.strip()
    for code, _mark, article in ((whole, "", ""), whole.rpartition("#")):
        if acts := lookup.by_code([code]):
            return Reference(acts, (), _pin(acts, article, question, language))
    if any(map(_OLD.fullmatch, cited.words)):
        cited = replace(cited, in_force=False)
    acts, name, rest, cited = _candidates(lookup, cited, glossary)
    fitting = [act for act in acts if _fits(act, cited)]
    # The date may be an edition's, or the query about another act that mentions this one.
    about_another = (names.types(rest) and len(rest) > 1) or any(map(_FOREIGN.fullmatch, rest))
    if not fitting or about_another:
        return Reference(_best(fitting or acts, cited), name)
    if cited.article:
        having = _latest(fitting).filter(article=cited.article).values_list("edition__document", flat=True)
        if chosen := _best([act for act in fitting if act.pk in having], cited):
            return Reference(chosen, name, _pin(chosen, cited.article, question, language))
    chosen = _best(fitting, cited)
    if rest or cited.article or cited.bare:
        return Reference(chosen, name)
    titles = Edition.objects.filter(document__in=chosen, is_latest=True).values_list("document", "title")
    parts = {pk for pk, title in titles if citations.read(title).part == cited.part}
    chosen = [act for act in chosen if act.pk in parts] or chosen
    return Reference(chosen, name, _pin(chosen, "", question, language))


def _candidates(
    lookup: Acts, cited: Citation, glossary: str
) -> tuple[list[Document], Sequence[str], list[str], Citation]:
    """The acts that may be meant, the words that name them, those left over, and the numbers explained."""
    written = cited.words[:MAX_WORDS]
    reworded = dictionary.rewordings(glossary, lookup.language, written)[:MAX_REWORDINGS]
    for wording in [written, *reworded]:
        telling = _telling(wording, lookup)
        acts, name = lookup.by_name(telling, cited)
        rest = [word for word in telling if word not in name]
        # A dictionary's term may happen to be a title, so it must be a name with its type.
        if acts and (wording is written or names.types(name)):
            cited = replace(cited, bare=[number for number in cited.bare if number not in name])
            return acts, name, rest, cited if rest else _explain_numbers(cited, acts)
    telling = _telling(written, lookup)
    types, subject = names.types(telling), [word for word in telling if not names.type_of(word)]
    if types and len(cited.bare) == 1 and not cited.number and (cited.adopted or cited.year or not subject):
        cited = replace(cited, number=exact.number_token(cited.bare[0]), bare=[])  # закон 57
    if cited.number or cited.adopted:
        acts = lookup.by_requisites(cited, types)
        if described := lookup.described(subject, acts):
            return described, (), [], cited
        return acts if types and cited.number else [], (), subject, cited
    if cited.article and types and subject:
        acts = lookup.by_part_of_title(subject, types)
        return acts if len(_best(acts, cited)) == 1 else [], telling, [], cited
    pieces = [piece.strip(",.;") for piece in lookup.question.text.split()[:MAX_WORDS]]
    others = [piece for piece in pieces if piece not in (cited.article, cited.part)]
    # A short code is a plain number too, so it counts only when nothing else is asked.
    others = [piece for piece in others if len(piece) > 4 or not telling]
    return lookup.by_code(others) if cited.article else [], (), telling, cited


def _telling(written: Sequence[str], lookup: Acts) -> list[str]:
    significant = names.significant(written, lookup.index.languages)
    return [word for word in significant if not (_OLD.fullmatch(word) or _FILLER.fullmatch(word))]


def _explain_numbers(cited: Citation, acts: list[Document]) -> Citation:
    """Beside a name and nothing else, a number is the act's year or an article: «ТК 2004», «УК 205»."""
    years = {str(act.adopted.year) for act in acts if act.adopted}
    bare = [number for number in cited.bare if number not in years]
    year = next((int(number) for number in cited.bare if number in years), cited.year)
    if len(bare) == 1 and not cited.article:
        return replace(cited, year=year, article=bare[0], bare=[])
    return replace(cited, year=year, bare=bare)


def _fits(act: Document, cited: Citation) -> bool:
    return (
        cited.number in ("", exact.number_token(act.number))
        and cited.adopted in (None, act.adopted)
        and cited.year in (None, act.adopted and act.adopted.year)
    )


def _best(acts: list[Document], cited: Citation) -> list[Document]:
    """Those in force, unless the query asks for the others."""
    order = [False, None, True] if cited.in_force is False else [True, None, False]
    best = next(filter(None, ([act for act in acts if act.in_force is force] for force in order)), [])
    return best if len(best) <= MAX_ACTS else []


def _latest(acts: list[Document]) -> QuerySet[Fragment]:
    return Fragment.objects.filter(edition__document__in=acts, edition__is_latest=True)


def _pin(acts: list[Document], article: str, question: Question, language: str) -> list[Match]:
    """Each act at the article, or at its opening, in the query's language if it has that."""
    pinned = []
    for act in acts:
        places = _latest([act]).filter(Q(article=article) if article else Q(position=0))
        rows = places.order_by("-edition__language", "position").values_list(
            "pk", "article", "edition__language"
        )
        if rows:
            pk, at, _language = max(rows, key=lambda row: row[2] == language)
            pinned.append(Match(act.code if question.by == "document" else article_id(act.code, at), 0, pk))
    return pinned
