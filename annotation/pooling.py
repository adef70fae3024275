"""Filling a query's pool: searches on every active system, and acts added by code."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation import notices, policy, screening, steps
from annotation.guide_format import wording_key
from annotation.models import Candidate, Judgment, Query, Retrieval, Search
from annotation.models.queries import MAX_WORDING
from annotation.steps import State
from core import jobs
from core.accounts import require_admin
from core.canonical import digest
from core.errors import Conflict, Refused
from core.models import Job, User
from search import aliases, codes, retrieval, systems

VARIANTS = (Search.Purpose.SHORT, Search.Purpose.LEGAL, Search.Purpose.KEY_TERMS)


def start(actor: User, query: Query) -> None:
    """The lock's half of pooling. Imported labels enter here, as candidates like any other."""
    if added := _merge(query, dict.fromkeys(query.proposals)):
        steps.record(actor, query, "pool.proposals_added", after={"added": len(added)})
    _queue(actor, query, Search.Purpose.ORIGINAL, query.wording)


@transaction.atomic
def search(
    actor: User, query: Query, revision: int, purpose: str, text: str, answered: Collection[str] = ()
) -> None:
    query = steps.hold(query)
    policy.require_owner(actor, query)
    steps.expect(query, revision, *steps.LOCKED)
    if purpose not in VARIANTS:
        raise Refused(_("This is not a step of the search protocol."))
    screening.screen(text, answered, MAX_WORDING)
    refuse_draft_wording(text)
    if purpose == Search.Purpose.KEY_TERMS and not relevant_judgments(query).exists():
        raise Refused(_("Key terms come from relevant documents, so judge at least one relevant first."))
    if not query.searches.filter(purpose=purpose, text=text).exists():
        steps.back_to_owner(actor, query)
        _queue(actor, query, purpose, text)


def refuse_draft_wording(text: str) -> None:
    """No search may show results for a need that is not locked yet, whatever page it comes from."""
    if Query.objects.filter(state=State.DRAFT, wording_key=wording_key(text)).exists():
        raise Refused(_("This is the wording of a query that is not locked yet, so it cannot be searched."))


def relevant_judgments(query: Query) -> QuerySet[Judgment]:
    return Judgment.objects.filter(
        candidate__query=query, role=Judgment.Role.OWNER, verdict=Judgment.Verdict.RELEVANT
    )


@transaction.atomic
def confirm_official_check(actor: User, query: Query, revision: int) -> None:
    query = steps.hold(query)
    policy.require_owner(actor, query)
    steps.expect(query, revision, State.JUDGING)
    if not query.official_checked:
        query.official_checked = True
        query.save()
        steps.record(actor, query, "protocol.official_checked", after={"official_checked": True})


@transaction.atomic
def add_document(actor: User, query: Query, revision: int, code_or_link: str) -> Candidate:
    """What the reviewer adds starts in dispute, since the owner has yet to agree on it."""
    query = steps.hold(query)
    by_reviewer = policy.require_role(actor, query) == Judgment.Role.REVIEWER
    steps.expect(query, revision, *((*steps.REVIEWING, State.APPROVED) if by_reviewer else steps.LOCKED))
    if by_reviewer and query.in_blind_pass:
        raise Refused(_("Finish the blind pass first."))
    code = codes.from_text(code_or_link)
    if problems := screening.problems(code):
        raise Refused(*problems)
    code = aliases.resolve([code])[code]
    if present := _pooled(query).get(code):
        return query.candidates.get(code=present)

    if by_reviewer:
        steps.claim_review(actor, query)
        steps.void_sign_off(actor, query)
    else:
        steps.back_to_owner(actor, query)
    [candidate] = _merge(query, {code: None}, disputed=by_reviewer)
    if by_reviewer:
        query.state = State.DISPUTED
        query.save()
        notices.tell_owner(actor, query, notices.DISPUTE)
    steps.record(actor, query, "pool.document_added", after={"code": code, "disputed": by_reviewer})
    return candidate


@transaction.atomic
def add_unjudged(actor: User | None, tops: Mapping[Query, Mapping[str, int | None]]) -> list[int]:
    """Pool what a run found, each code with its fragment. Returns how many each query gained, if any.

    Neither the pools nor the history say which run that was. The caller has checked that this person may.
    """
    gains, returned = [], defaultdict(list)
    for stale, fragments in tops.items():
        query = steps.hold(stale)
        steps.expect(query, None, *steps.LOCKED)
        if new := _unpooled(query, fragments):
            if problems := [problem for code in new for problem in screening.problems(code)]:
                raise Refused(*(f"{query.slot}: {problem}" for problem in problems))
            steps.back_to_owner(actor, query)
            query.revealed = False  # A blind review stays blind for the new documents.
            query.save()
            gains.append(len(_merge(query, new)))
            steps.record(actor, query, "pool.unjudged_added", after={"added": len(new)})
            returned[query.slot.owner].append(query.slot)
    for owner, slots in returned.items():
        notices.tell(actor, [owner], notices.RETURNED, slots)
    return gains


def retrieve(search_id: int, version_id: int) -> None:
    """The job: run one search on one system, then merge what it found into the pool."""
    same = Retrieval.objects.filter(search=search_id, version=version_id)
    wanted = same.select_related("search__query__set", "search__query__slot", "version__system").get()
    query = wanted.search.query
    if not wanted.outstanding or query.state == State.WITHDRAWN:
        return
    hits = retrieval.search(
        wanted.version, wanted.search.text, language=query.language, k=query.set.pool_depth
    )
    with transaction.atomic():
        query = steps.hold(query)
        if same.get().outstanding and query.state != State.WITHDRAWN:
            same.update(hits=[{"rank": n, "code": h.code, "score": h.score} for n, h in enumerate(hits, 1)])
            added = _merge(query, {hit.code: hit.fragment_id for hit in hits})
            # Judges read the history, so it commits to the hits without listing them.
            after = {"search": search_id, "added": len(added), "hits": digest(same.get().hits)}
            steps.record(None, query, "pool.search_finished", after=after)


@transaction.atomic
def retry(actor: User, failed: Retrieval) -> None:
    query = steps.hold(failed.search.query)
    policy.require_steering(actor, query)
    jobs.retry(actor, _still_failing(query, failed).job)


@transaction.atomic
def waive(actor: User, failed: Retrieval, reason: str, answered: Collection[str] = ()) -> None:
    """Let a query go on without one failed search. The release's manifest will say so."""
    require_admin(actor)
    query = steps.hold(failed.search.query)
    failed = _still_failing(query, failed)
    screening.screen(reason, answered)
    failed.waived_by, failed.waiver = actor, reason
    failed.save()
    after = {"search": failed.search_id, "system": str(failed.version), "text": reason}
    steps.record(actor, query, "pool.search_waived", {"error": failed.job.error}, after)


def _still_failing(query: Query, failed: Retrieval) -> Retrieval:
    steps.expect(query, None, State.JUDGING)
    failed = Retrieval.objects.select_related("job").get(pk=failed.pk)
    if not (failed.outstanding and failed.job.failed):
        raise Conflict(_("This search is not failing."))
    return failed


def _queue(actor: User, query: Query, purpose: str, text: str) -> None:
    entry = query.searches.create(purpose=purpose, text=text, actor=actor)
    for version in systems.active():
        job = jobs.enqueue(Job.Kind.POOL, actor, search_id=entry.pk, version_id=version.pk)
        entry.retrievals.create(version=version, job=job)
    steps.record(actor, query, "pool.searched", after={"search": entry.pk, "purpose": purpose, "text": text})


def _pooled(query: Query) -> dict[str, str]:
    """Document code -> candidate's code. They differ if an import has since made the latter an alias."""
    resolved = aliases.resolve(query.candidates.values_list("code", flat=True))
    return {document: code for code, document in resolved.items()}


def _unpooled(query: Query, fragments: Mapping[str, int | None]) -> dict[str, int | None]:
    pooled = _pooled(query)
    return {
        code: fragments[given] for given, code in aliases.resolve(fragments).items() if code not in pooled
    }


def _merge(query: Query, fragments: Mapping[str, int | None], disputed: bool = False) -> list[Candidate]:
    """Add the documents that the pool lacks. Their place depends on the set's seed and the code alone."""
    new = _unpooled(query, fragments)
    shuffle = {code: digest([query.set.seed, query.wording_key, code])[:16] for code in new}
    return Candidate.objects.bulk_create(
        Candidate(query=query, code=code, shuffle=shuffle[code], fragment_id=new[code], disputed=disputed)
        for code in sorted(
            new, key=shuffle.__getitem__
        )  # Or the ids, which pages carry, would tell the ranks.
    )
