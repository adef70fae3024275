from core.triggers import Guard, changed, immutable, undeletable
from search.models import Document, Edition, Fragment, SystemVersion

_EDITION = "An edition is never changed or deleted."
_REDATED = 'OLD."date" <> NEW."date" OR (OLD."date" IS NULL) <> (NEW."date" IS NULL)'
_REWRITTEN = changed("id", "document_id", "language", "title", "checksum")

GUARDS = [
    Guard(Document, "UPDATE", "A document's code never changes.", changed("code")),
    Guard(Edition, "UPDATE", _EDITION, f"{_REWRITTEN} OR {_REDATED}"),
    *undeletable(Edition, _EDITION),
    *immutable(Fragment, "A fragment is never changed or deleted."),
    *immutable(SystemVersion, "A version of a system is never changed or deleted."),
]
