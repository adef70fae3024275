"""The link between a person and their identity at the OIDC provider. No e-mail address or name makes one."""

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.errors import Conflict
from core.models import User


def is_linked(person: User) -> bool:
    return SocialAccount.objects.filter(user=person, provider=settings.OIDC_ISSUER).exists()


@transaction.atomic
def link(person: User, subject: str) -> None:
    audit.lock(audit.SITE)
    issuer = settings.OIDC_ISSUER
    identity, made = SocialAccount.objects.get_or_create(
        provider=issuer, uid=subject, defaults={"user": person}
    )
    if identity.user != person:
        raise Conflict(_("That account is linked to another person."))
    if made:
        audit.record(audit.SITE, person, "oidc.linked", f"person:{person.pk}", after={"issuer": issuer})


@transaction.atomic
def unlink(person: User) -> None:
    audit.lock(audit.SITE)
    if SocialAccount.objects.filter(user=person).delete()[0]:
        audit.record(audit.SITE, person, "oidc.unlinked", f"person:{person.pk}")
