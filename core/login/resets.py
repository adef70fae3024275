"""Links that set a new password. None is stored: each is signed, and dies with the old password."""

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator as signer
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from core import accounts, audit, jobs, mail
from core.errors import Forbidden, Refused
from core.links import absolute
from core.login import identities
from core.models import Job, User


def by_mail() -> bool:
    """With no address of its own, the site could take a link's host only from the stranger who asks."""
    return bool(settings.EMAIL_URL and settings.TARAZA_URL)


@transaction.atomic
def issue(actor: User | None, person: User) -> str:
    """The link's path."""
    accounts.require_admin(actor)
    if not person.is_active:
        raise Refused(_("This account is deactivated."))
    audit.record(audit.SITE, actor, "password.reset_issued", f"person:{person.pk}")
    return reverse("reset", args=[person.pk, signer.make_token(person)])


def ask(name: str) -> None:
    """A job is queued for an unknown name too, so that the reply's speed tells nothing."""
    named = User.objects.filter(Q(username=name) | Q(email__iexact=name)).values_list("pk", flat=True)
    jobs.enqueue(Job.Kind.RESET, None, people=list(named), language=translation.get_language())


@jobs.handler(Job.Kind.RESET)
def send(progress: jobs.Progress, people: list[int], language: str) -> None:
    """The link is made here, so that no job's row holds it."""
    with translation.override(language):
        for person in User.objects.filter(pk__in=people, is_active=True).exclude(email=""):
            body = _(
                "This link sets a new password for %(username)s. It works once, for a day. "
                "If you did not ask for it, do nothing."
            )
            text = f"{body % {'username': person.username}}\n\n{absolute(issue(None, person))}\n"
            mail.send(progress, person.pk, _("A new password for Taraza"), text)


def find(pk: int, token: str) -> User:
    person = User.objects.filter(pk=pk, is_active=True).first()
    if not (person and signer.check_token(person, token)):
        raise Forbidden(_("This link is wrong, used or expired. Ask for a new one."))
    return person


@transaction.atomic
def complete(token: str, person: User) -> None:
    """Store the new password. The OIDC link goes, since whoever knew the old password could have made it."""
    audit.lock(audit.SITE)
    find(person.pk, token)
    accounts.change_password(person)
    identities.unlink(person)
