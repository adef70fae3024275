"""Looking acts up by code, name, number or date, among those that a question's filters allow."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from core.prepared import prepared
from search import aliases, codes, engines, names
from search.analysis import cyrillic, stem, words
from search.citations import Citation
from search.engines.base import Request
from search.models import ActName, Document, Edition, LexicalIndex
from search.names import Kind
from search.ranking import Question

MAX_NAME = 12  # words of a name that stands among others
MAX_CANDIDATES = 200
BY_TITLE = 5  # acts that are checked for a title given in part


@dataclass(frozen=True)
class Acts:
    index: LexicalIndex
    question: Question
    language: str

    def by_code(self, pieces: Sequence[str]) -> list[Document]:
        possible = [piece for piece in pieces if not codes.problem(piece)]
        return list(self._allowed().filter(code__in=aliases.resolve(possible).values())) if possible else []

    def by_name(self, telling: Sequence[str], cited: Citation) -> tuple[list[Document], Sequence[str]]:
        """The acts with the longest name that these words hold, and that name's words."""
        wanted = self._possible_names(telling, cited)
        found = defaultdict(list)
        for key, kind, language in _known(self.index.origin, *{key for key, _kind in wanted}):
            if run := wanted.get((key, kind)):
                found[len(set(run)), language == self.language, -kind].append((key, kind, language))
        if not found:
            return [], ()
        key, kind, language = min(found[max(found)])
        bearers = self._names().filter(key=key, kind=kind, language=language).values("document")
        # An act's successor may be held in one language only, so it is found through their other names.
        others = _full_names(bearers.order_by("document")[:MAX_CANDIDATES])
        namesakes = self._names().filter(key__in=others, kind=Kind.FULL).values("document")
        acts = self._allowed().filter(pk__in=bearers.union(namesakes, all=True))
        if cited.number or cited.adopted:  # Thousands of amending acts share a title.
            acts = narrowed if (narrowed := acts.filter(self._requisites(cited))).exists() else acts
        return list(acts.order_by("pk")[:MAX_CANDIDATES]), wanted[key, kind]

    def by_requisites(self, cited: Citation, types: set[str]) -> list[Document]:
        acts = self._allowed().filter(self._requisites(cited))
        acts = acts.filter(adopted__year=cited.year) if cited.year else acts
        fitting = [type for type in acts.values_list("type", flat=True).distinct() if _is_of(type, types)]
        return list(acts.filter(type__in=fitting).order_by("pk")[:MAX_CANDIDATES])

    def by_part_of_title(self, subject: Sequence[str], types: set[str]) -> list[Document]:
        terms = {("title", stem(word, self.language)): 1.0 for word in subject}
        found = engines.configured().search(self.index.name, Request(terms, "document", BY_TITLE))
        acts = self.by_code([match.id for match in found])
        return self.described(subject, [act for act in acts if _is_of(act.type, types)])

    def described(self, subject: Sequence[str], acts: list[Document]) -> list[Document]:
        """Those whose titles or authority hold all these words."""
        if not subject:
            return acts
        texts, languages = {act.pk: act.authority for act in acts}, self.index.languages
        latest = Edition.objects.filter(document__in=list(texts), is_latest=True)
        for pk, title in latest.values_list("document", "title"):
            texts[pk] += f" {title}"
        wanted = [{stem(word, language) for language in languages} for word in subject]

        def holds(text: str) -> bool:
            known = {stem(word, language) for word in words(text) for language in languages}
            return all(forms & known for forms in wanted)

        return [act for act in acts if holds(texts[act.pk])]

    def _possible_names(
        self, telling: Sequence[str], cited: Citation
    ) -> dict[tuple[int, int], Sequence[str]]:
        runs = (telling[n : n + size] for n in range(len(telling)) for size in range(1, MAX_NAME + 1))
        typed = [run for run in runs if names.types(run)]
        wholes = [[*telling, *cited.bare], telling]
        wanted: dict[tuple[int, int], Sequence[str]] = {}
        for language in self.index.languages:
            wanted |= {(names.key(run, language), Kind.FULL): run for run in [*wholes, *typed]}
            wanted |= {(names.key(run, language), Kind.SUBJECT): run for run in wholes}
        capitals = words(" ".join(filter(str.isupper, re.findall(r"\w+", self.question.text))))
        for word in telling:
            if cited.article or word in capitals or len(telling) == 1:
                wanted[names.literal(cyrillic(word)), Kind.SHORT] = [word]
        return wanted

    def _requisites(self, cited: Citation) -> Q:
        tokens = filter(None, [cited.number, cited.adopted.isoformat() if cited.adopted else ""])
        return Q(*(Q(pk__in=self._names().filter(key=names.literal(t)).values("document")) for t in tokens))

    def _names(self) -> QuerySet[ActName]:
        return ActName.objects.filter(index=self.index.origin)

    def _allowed(self) -> QuerySet[Document]:
        return Document.objects.filter(**self.question.filters.lookups())


def _full_names(acts: QuerySet[ActName, Any]) -> set[int]:
    latest = Edition.objects.filter(document__in=acts, is_latest=True)
    titles = set(latest.values_list("title", "document__type", "language"))
    return {key for title in titles for key, kind in names.of_title(*title) if kind is Kind.FULL}


@prepared
def _known(index: str, *keys: int) -> QuerySet[ActName, tuple[int, int, str]]:
    return ActName.objects.filter(index=index, key__in=keys).values_list("key", "kind", "language").distinct()


def _is_of(type: str, types: set[str]) -> bool:
    own = names.types(words(type))
    return not types or bool(types & own) or ("закон" in types and "кодекс" in own)  # A code is a law too.
