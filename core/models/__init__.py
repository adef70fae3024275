from core.models.accounts import ApiToken, Language, User
from core.models.audit import AuditChain, AuditEvent
from core.models.invitations import Invitation
from core.models.jobs import Job
from core.models.receipts import Receipt

__all__ = ["ApiToken", "AuditChain", "AuditEvent", "Invitation", "Job", "Language", "Receipt", "User"]
