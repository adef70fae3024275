from core.triggers import Guard, immutable
from evaluation.models import Run, Trace

HAS_BASELINE = "EXISTS (SELECT 1 FROM evaluation_run WHERE release_id = NEW.release_id AND is_baseline)"
AS_FROZEN = """EXISTS (
    SELECT 1 FROM annotation_release WHERE id = NEW.release_id AND version_id = NEW.version_id
        AND corpus_fingerprint = NEW.corpus_fingerprint AND index_fingerprint = NEW.index_fingerprint)"""

GUARDS = [
    *immutable(Run, "A run is never changed or deleted."),
    *immutable(Trace, "A run is never changed or deleted."),
    # The unique constraint alone would let SQLite's INSERT OR REPLACE swap the baseline.
    Guard(Run, "INSERT", "A release has only one baseline.", f"NEW.is_baseline AND {HAS_BASELINE}"),
    Guard(
        Run,
        "INSERT",
        "A baseline is on the system and corpus of the freeze.",
        f"NEW.is_baseline AND NOT {AS_FROZEN}",
    ),
    Guard(Run, "INSERT", "No run comes before the baseline.", f"NOT NEW.is_baseline AND NOT {HAS_BASELINE}"),
]
