"""The one-time link that creates a store's first admin."""

from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from core import accounts, audit
from core.errors import Forbidden
from core.models import AuditEvent, Language, User


def needed() -> bool:
    return not User.objects.filter(is_active=True, is_admin=True).exists()


def token() -> str:
    """Bound to the audit trail of people, so that a used link never comes back to life."""
    changes = AuditEvent.objects.filter(chain=audit.SITE, action__startswith="person.").count()
    return salted_hmac("first-admin", str(changes), algorithm="sha256").hexdigest()[:40]


def check(given: str) -> None:
    if not (needed() and constant_time_compare(given, token())):
        raise Forbidden(_("This link is wrong or has been used already."))


@transaction.atomic
def create(given: str, person: User) -> User:
    audit.lock(audit.SITE)
    check(given)
    person.is_annotator = person.is_admin = person.is_engineer = True
    return accounts.save_person(None, person, Language.objects.all())
