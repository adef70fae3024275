"""The workflow's rules, as far as a database can hold them against any code and against raw SQL."""

from annotation.models import (
    Candidate,
    Comment,
    Judgment,
    Ownership,
    Query,
    Release,
    ReleaseFile,
    RelevanceSet,
    Retrieval,
    Search,
    SignOff,
    Slot,
)
from core.triggers import Guard, changed, immutable, undeletable

NEED = ("need", "origin", "kind", "law")
LOCKED = ("wording", "wording_key", "set_id", "slot_id", "blind", "locked_at")
CLOSED = "('draft', 'approved', 'withdrawn')"
NOT_OPEN = "Pools and verdicts change only between the lock and the sign-off."


def _closed(query_id: str) -> str:
    return f"(SELECT state FROM annotation_query WHERE id = {query_id}) IN {CLOSED}"


def _owned(query_id: str, user_id: str) -> str:
    return f"EXISTS (SELECT 1 FROM annotation_ownership WHERE query_id = {query_id} AND user_id = {user_id})"


JUDGED_QUERY = "(SELECT query_id FROM annotation_candidate WHERE id = NEW.candidate_id)"
BAD_JUDGE = f"NEW.confirmed AND (NEW.role = 'owner') <> {_owned(JUDGED_QUERY, 'NEW.author_id')}"
AGREED = """
    SELECT 1 FROM annotation_judgment mine
    LEFT JOIN annotation_judgment theirs
        ON theirs.candidate_id = mine.candidate_id AND theirs.role = 'reviewer'
        AND theirs.confirmed AND theirs.verdict <> ''
    WHERE mine.candidate_id = c.id AND mine.role = 'owner' AND mine.confirmed
        AND mine.author_id = NEW.owner_id AND mine.verdict IN ('relevant', 'not_relevant')
        AND (theirs.verdict = mine.verdict AND theirs.author_id = NEW.reviewer_id
             OR theirs.id IS NULL AND mine.verdict = 'not_relevant')
"""
RELEVANT = """
    SELECT 1 FROM annotation_judgment j JOIN annotation_candidate c ON c.id = j.candidate_id
    WHERE c.query_id = NEW.query_id AND j.role = 'owner' AND j.verdict = 'relevant'
"""
UNFINISHED_SEARCH = """
    SELECT 1 FROM annotation_retrieval r JOIN annotation_search s ON s.id = r.search_id
    WHERE s.query_id = NEW.query_id AND r.hits IS NULL AND r.waived_by_id IS NULL
"""
UNAPPROVED_SLOT = """
    SELECT 1 FROM annotation_quota quota WHERE quota.set_id = NEW.set_id AND quota.size <> (
        SELECT COUNT(*) FROM annotation_query q JOIN annotation_slot slot ON slot.id = q.slot_id
        JOIN annotation_signoff signed ON signed.query_id = q.id AND signed.voided_at IS NULL
        WHERE q.set_id = NEW.set_id AND slot.language_id = quota.language_id AND q.state = 'approved')
"""

GUARDS = [
    Guard(RelevanceSet, "UPDATE", "The short name and seed of a set never change.", changed("slug", "seed")),
    Guard(Slot, "UPDATE", "The id of a slot never changes.", changed("set_id", "language_id", "number")),
    *undeletable(Query, "A query is withdrawn, never deleted."),
    Guard(Query, "INSERT", "A query starts as a draft.", "NEW.state <> 'draft'"),
    Guard(Query, "UPDATE", "A withdrawn query never changes.", "OLD.state = 'withdrawn'"),
    Guard(
        Query,
        "UPDATE",
        "Locked wording never changes.",
        f"OLD.locked_at IS NOT NULL AND (NEW.locked_at IS NULL OR {changed(*LOCKED)})",
    ),
    Guard(
        Query,
        "UPDATE",
        "A query is approved only while a sign-off stands for it.",
        "(NEW.state = 'approved') <> "
        "EXISTS (SELECT 1 FROM annotation_signoff WHERE query_id = NEW.id AND voided_at IS NULL)",
    ),
    Guard(Query, "UPDATE", "A signed need never changes.", f"NEW.state = 'approved' AND {changed(*NEED)}"),
    *immutable(Ownership, "Who owned a query is never forgotten."),
    *immutable(Search, "The search log never changes."),
    Guard(Search, "INSERT", NOT_OPEN, _closed("NEW.query_id")),
    *undeletable(Retrieval, "A search is waived, never deleted."),
    Guard(
        Retrieval,
        "UPDATE",
        "A finished or waived search never changes.",
        f"OLD.hits IS NOT NULL OR OLD.waived_by_id IS NOT NULL OR {changed('search_id', 'version_id')}",
    ),
    *undeletable(Candidate, "A candidate never leaves the pool."),
    Guard(Candidate, "INSERT", NOT_OPEN, _closed("NEW.query_id")),
    Guard(Candidate, "UPDATE", NOT_OPEN, f"{changed('query_id', 'code')} OR {_closed('NEW.query_id')}"),
    *undeletable(Judgment, "A verdict is taken back, never deleted."),
    Guard(Judgment, "INSERT", NOT_OPEN, _closed(JUDGED_QUERY)),
    Guard(Judgment, "UPDATE", NOT_OPEN, f"{changed('candidate_id', 'role')} OR {_closed(JUDGED_QUERY)}"),
    Guard(Judgment, "INSERT", "First verdicts are an owner's, and second ones never are.", BAD_JUDGE),
    Guard(Judgment, "UPDATE", "First verdicts are an owner's, and second ones never are.", BAD_JUDGE),
    *immutable(Comment, "A comment never changes."),
    *undeletable(SignOff, "A sign-off is voided, never deleted."),
    Guard(
        SignOff,
        "UPDATE",
        "A sign-off can only be voided, once.",
        f"OLD.voided_at IS NOT NULL OR NEW.voided_at IS NULL OR "
        f"{changed('query_id', 'owner_id', 'reviewer_id', 'content', 'digest', 'signed_at')}",
    ),
    Guard(
        SignOff, "INSERT", "Nobody signs a query they have owned.", _owned("NEW.query_id", "NEW.reviewer_id")
    ),
    Guard(
        SignOff,
        "INSERT",
        "A sign-off needs a query in review whose verdicts two people agree on.",
        "(SELECT state FROM annotation_query WHERE id = NEW.query_id) <> 'in_review' OR EXISTS ("
        "SELECT 1 FROM annotation_candidate c WHERE c.query_id = NEW.query_id "
        f"AND (c.disputed OR NOT EXISTS ({AGREED})))",
    ),
    Guard(
        SignOff,
        "INSERT",
        "A sign-off needs a relevant document, and every search finished or waived.",
        f"NOT EXISTS ({RELEVANT}) OR EXISTS ({UNFINISHED_SEARCH})",
    ),
    *immutable(Release, "A release is never changed or deleted."),
    *immutable(ReleaseFile, "A release is never changed or deleted."),
    Guard(
        Release,
        "INSERT",
        "A release needs every quota met by approved queries.",
        f"EXISTS ({UNAPPROVED_SLOT})",
    ),
]
