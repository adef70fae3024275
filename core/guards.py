from core.models import AuditEvent, User
from core.triggers import immutable, undeletable

GUARDS = [
    *immutable(AuditEvent, "An audit event is never changed or deleted."),
    *undeletable(User, "People are deactivated, never deleted."),
]
