from core.models.accounts import ApiToken, Language, User
from core.models.audit import AuditChain, AuditEvent
from core.models.derived import Derived
from core.models.invitations import Invitation
from core.models.jobs import Job
from core.models.receipts import Receipt

__all__ = [
    "ApiToken",
    "AuditChain",
    "AuditEvent",
    "Derived",
    "Invitation",
    "Job",
    "Language",
    "Receipt",
    "User",
]
