"""Finding the act, and the article, that a query refers to."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.db.models import Q, QuerySet

from search import aliases, citations, codes, exact, names
from search.analysis import cyrillic, words
from search.citations import Citation
from search.models import ActName, Document, Edition, Fragment, LexicalIndex
from search.names import Kind
from search.ranking import Match, Question, article_id

MAX_WORDS = 40  # of a query, in which a name is looked for
MAX_NAME = 12  # words of a name that stands among others
MAX_CANDIDATES = 200
MAX_ACTS = 3  # A reference that fits more acts equally well names none of them.
# Beside a name, these say which of its acts is meant, or nothing.
_OLD = re.compile("стар(?:ый|ого|ом|ая|ой)|прежн.*|эски|мурдагы|мурунку")
_FILLER = re.compile(
    "нов(?:ый|ого|ом|ая|ой)|жаны|текст.*|редакци.*|принят.*|кабыл|алынган|нын|нин|нун|дын|дин|тин"
)


@dataclass(frozen=True)
class Reference:
    acts: list[Document] = field(default_factory=list)
    words: Sequence[str] = ()  # of the query, that named them
    pinned: list[Match] = field(default_factory=list)  # only when the query leaves no doubt


def find(index: LexicalIndex, question: Question, cited: Citation, language: str) -> Reference:
    allowed = Document.objects.filter(**question.filters.lookups())
    if acts := _by_code(allowed, [question.text.strip()]):
        return Reference(acts, (), _pin(acts, "", question, language))
    telling = names.significant(cited.words[:MAX_WORDS], index.languages)
    if any(map(_OLD.fullmatch, telling)):
        cited = replace(cited, in_force=False)
    acts, name = _by_name(index, allowed, question, cited, telling, language)
    rest = [word for word in telling if word not in name and not _is_qualifier(word)]
    if acts:
        cited = _explain_numbers(cited, acts) if not rest else cited
        fitting = [act for act in acts if _fits(act, cited)]
        if not fitting:  # The date may be an edition's, so the name still counts for something.
            return Reference(_best(acts, cited), name)
        acts = fitting
    elif cited.number or cited.adopted:
        acts = _by_requisites(index, allowed, cited, telling)
        rest = [word for word in rest if not names.type_of(word)]
        if rest:
            acts = [act for act in acts if _described(act, rest, index.languages)] or (
                acts if any(map(names.type_of, telling)) and cited.number else []
            )
            rest = [] if acts and _described(acts[0], rest, index.languages) else rest
    elif cited.article:
        pieces = [piece.strip(",.;") for piece in question.text.split()[:MAX_WORDS]]
        acts = _by_code(allowed, [piece for piece in pieces if len(piece) > 2 and piece != cited.article])
    if cited.article:
        having = set(_latest(acts).filter(article=cited.article).values_list("edition__document", flat=True))
        if chosen := _best([act for act in acts if act.pk in having], cited):
            return Reference(chosen, name, _pin(chosen, cited.article, question, language))
    chosen = _best(acts, cited)
    if rest or cited.article or cited.bare:
        return Reference(chosen, name)
    if cited.part:
        titles = Edition.objects.filter(document__in=chosen, is_latest=True).values_list("document", "title")
        parts = {pk for pk, title in titles if citations.read(title).part == cited.part}
        chosen = [act for act in chosen if act.pk in parts] or chosen
    return Reference(chosen, name, _pin(chosen, "", question, language))


def _by_code(allowed: QuerySet[Document], pieces: list[str]) -> list[Document]:
    possible = [piece for piece in pieces if not codes.problem(piece)]
    return list(allowed.filter(code__in=aliases.resolve(possible).values())) if possible else []


def _by_name(
    index: LexicalIndex,
    allowed: QuerySet[Document],
    question: Question,
    cited: Citation,
    telling: list[str],
    language: str,
) -> tuple[list[Document], Sequence[str]]:
    """The acts with the longest name that the query holds, and that name's words."""
    asked = {word for word in telling if not _is_qualifier(word)}
    capitals = set(words(" ".join(w for w in re.findall(r"\w+", question.text) if w.isupper())))
    runs = [telling[n : n + size] for n in range(len(telling)) for size in range(1, MAX_NAME + 1)]
    wanted: dict[tuple[int, int], Sequence[str]] = {}
    for other in index.languages:
        for run in (run for run in [*runs, telling] if any(map(names.type_of, run))):
            wanted[names.key(run, other), Kind.FULL] = run
        for run in (telling + cited.bare, telling, list(asked)):
            wanted[names.key(run, other), Kind.FULL] = wanted[names.key(run, other), Kind.SUBJECT] = run
    for word in telling:
        if cited.article or word in capitals or asked == {word}:
            wanted[names.literal(cyrillic(word)), Kind.SHORT] = [word]
    rows = ActName.objects.filter(index=index, key__in={key for key, _kind in wanted})
    found = defaultdict(list)
    for key, kind, named_in in rows.values_list("key", "kind", "language").distinct():
        if run := wanted.get((key, kind), []):
            found[len(set(run)), named_in == language, -kind].append((key, kind, named_in))
    if not found:
        return [], ()
    key, kind, named_in = min(found[max(found)])
    bearers = rows.filter(key=key, kind=kind, language=named_in).values("document")
    # An act's successor may be held in one language only, so it is found through their names in the others.
    in_full = ActName.objects.filter(index=index, kind=Kind.FULL)
    namesakes = in_full.filter(key__in=in_full.filter(document__in=bearers).values("key")).values("document")
    acts = allowed.filter(pk__in=bearers.union(namesakes))
    if cited.number or cited.adopted:  # Thousands of amending acts share a title.
        acts = narrowed if (narrowed := acts.filter(_requisites(index, cited))).exists() else acts
    return list(acts.order_by("pk")[:MAX_CANDIDATES]), wanted[key, kind]


def _by_requisites(
    index: LexicalIndex, allowed: QuerySet[Document], cited: Citation, telling: list[str]
) -> list[Document]:
    acts = allowed.filter(_requisites(index, cited))
    acts = acts.filter(adopted__year=cited.year) if cited.year else acts
    types = set(map(names.type_of, telling)) - {None}
    types |= {"кодекс"} if "закон" in types else set()  # A code is passed as a law, and cited as one.
    return [
        act
        for act in acts.order_by("pk")[:MAX_CANDIDATES]
        if _fits(act, cited) and (not types or types & set(map(names.type_of, words(act.type))))
    ]


def _requisites(index: LexicalIndex, cited: Citation) -> Q:
    tokens = filter(None, [cited.number, cited.adopted and cited.adopted.isoformat()])
    having = ActName.objects.filter(index=index).values("document")
    return Q(*(Q(pk__in=having.filter(key=names.literal(token))) for token in tokens))


def _described(act: Document, rest: list[str], languages: Sequence[str]) -> bool:
    """Whether all these words are from the act's titles or its authority."""
    titles = act.editions.filter(is_latest=True).values_list("title", flat=True)
    own = words(" ".join([act.authority, *titles]))
    known = {names.key([word], language) for word in own for language in languages}
    return all(any(names.key([word], language) in known for language in languages) for word in rest)


def _is_qualifier(word: str) -> bool:
    return bool(_OLD.fullmatch(word) or _FILLER.fullmatch(word))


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
