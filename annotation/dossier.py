"""Everything about one query that is judged, shown to its reviewer and signed, read in one go."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Prefetch
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.models import Candidate, Judgment, Query, Retrieval, Search
from annotation.pooling import VARIANTS
from core.canonical import digest

Verdict = Judgment.Verdict


@dataclass(frozen=True)
class Dossier:
    query: Query
    candidates: list[Candidate]
    searches: list[Search]

    @property
    def retrievals(self) -> list[Retrieval]:
        return [retrieval for search in self.searches for retrieval in search.retrievals.all()]

    @property
    def undecided(self) -> list[Candidate]:
        return [c for c in self.candidates if c.first in ("", Verdict.UNSURE)]

    @property
    def unconfirmed(self) -> list[Judgment]:
        """First verdicts that wait for the present owner, after a change of need or of owner."""
        first = [candidate.judgment(Judgment.Role.OWNER) for candidate in self.candidates]
        return [judgment for judgment in first if judgment and judgment.verdict and not judgment.confirmed]

    @property
    def relevant(self) -> list[Candidate]:
        return [c for c in self.candidates if c.first == Verdict.RELEVANT]

    @property
    def disputed(self) -> list[Candidate]:
        return [c for c in self.candidates if c.disputed]

    @property
    def unreviewed(self) -> list[Candidate]:
        """What the reviewer has yet to give a verdict on."""
        return [c for c in self.candidates if needs_second_verdict(self.query, c) and not c.second]

    @property
    def missing_variants(self) -> list[Search.Purpose]:
        done = {search.purpose for search in self.searches}
        return [purpose for purpose in VARIANTS if purpose not in done]

    def submit_blockers(self) -> list[str]:
        blockers = [_("Not searched yet: %(step)s.") % {"step": step.label} for step in self.missing_variants]
        if not self.query.official_checked:
            blockers.append(_("The check of the official database is not confirmed."))
        outstanding = [retrieval for retrieval in self.retrievals if retrieval.outstanding]
        if any(retrieval.job.failed for retrieval in outstanding):
            blockers.append(_("A search failed. Retry it, or ask an admin to waive it."))
        elif outstanding:
            blockers.append(_("A search has not finished yet."))
        if count := len(self.undecided):
            message = ngettext(
                "%(count)d candidate is unjudged, unsure or not confirmed.",
                "%(count)d candidates are unjudged, unsure or not confirmed.",
                count,
            )
            blockers.append(message % {"count": count})
        elif not self.relevant:
            blockers.append(_("No document is relevant. Find one, or withdraw the query."))
        return blockers

    def sign_off_blockers(self) -> list[str]:
        if self.query.in_blind_pass:
            return [_("Finish the blind pass first.")]
        blockers = self.submit_blockers()
        if count := len(self.unreviewed):
            message = ngettext(
                "%(count)d document needs the reviewer's own verdict.",
                "%(count)d documents need the reviewer's own verdict.",
                count,
            )
            blockers.append(message % {"count": count})
        if count := len(self.disputed):
            message = ngettext("%(count)d dispute is open.", "%(count)d disputes are open.", count)
            blockers.append(message % {"count": count})
        return blockers

    def content(self) -> dict[str, Any]:
        """What a sign-off signs. A release's evidence is exactly this."""
        query = self.query
        return {
            "id": query.slot.code,
            "language": query.language,
            "query": query.wording,
            "need": query.need,
            "origin": query.origin,
            "kind": query.kind,
            "law": query.law,
            "blind": query.blind,
            "official_checked": query.official_checked,
            "searches": [{"purpose": search.purpose, "text": search.text} for search in self.searches],
            "waivers": [
                {
                    "system": str(r.version),
                    "purpose": r.search.purpose,
                    "by": r.waived_by.username,
                    "reason": r.waiver,
                }
                for r in self.retrievals
                if r.waived_by
            ],
            "verdicts": [_signed_verdict(c) for c in sorted(self.candidates, key=lambda c: c.code)],
        }

    def digest(self) -> str:
        return digest(self.content())


def needs_second_verdict(query: Query, candidate: Candidate) -> bool:
    return query.blind or candidate.disputed or candidate.first == Verdict.RELEVANT


def read(query: Query) -> Dossier:
    return read_many([query])[0]


def read_many(queries: Iterable[Query]) -> list[Dossier]:
    by_id = {query.pk: query for query in queries}
    judgments = Judgment.objects.select_related("evidence__edition").defer("evidence__text")
    # A version's settings hold whole dictionaries, which would be read and parsed again for each search.
    retrievals = Retrieval.objects.select_related("job", "version__system", "waived_by").defer(
        "version__config"
    )
    candidates, searches = defaultdict(list), defaultdict(list)
    # Searches first: one that ends between the two reads must not look finished without its candidates.
    for search in Search.objects.filter(query__in=by_id).prefetch_related(Prefetch("retrievals", retrievals)):
        searches[search.query_id].append(search)
    for candidate in Candidate.objects.filter(query__in=by_id).prefetch_related(
        Prefetch("judgments", judgments)
    ):
        candidates[candidate.query_id].append(candidate)
    return [Dossier(query, candidates[pk], searches[pk]) for pk, query in by_id.items()]


def _signed_verdict(candidate: Candidate) -> dict[str, Any]:
    first, second = candidate.judgment(Judgment.Role.OWNER), candidate.judgment(Judgment.Role.REVIEWER)
    cited = (first and first.evidence) or (second and second.confirmed and second.evidence)
    return {
        "code": candidate.code,
        "verdict": first.verdict if first else "",
        "reason": first.reason if first else "",
        "reviewer_verdict": candidate.second,
        "evidence": {
            "article": cited.article,
            "fragment": cited.position,
            "language": cited.edition.language,
            "edition": cited.edition.date and cited.edition.date.isoformat(),
            "edition_checksum": cited.edition.checksum,
        }
        if cited
        else None,
    }
