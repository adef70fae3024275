import pytest
from django.utils import timezone

from core import accounts, invitations
from core.errors import Forbidden, Refused
from core.models import AuditEvent, Invitation, Language, User


def invite(actor, languages=("ky",), **roles):
    invitation = Invitation(name="Новый разметчик", **(roles or {"is_annotator": True}))
    return invitations.invite(actor, invitation, list(Language.objects.filter(code__in=languages)))


def test_a_link_makes_one_account_with_the_invited_roles_only(people):
    secret = invite(people.admin)
    assert secret not in str([*Invitation.objects.values(), *AuditEvent.objects.values()])
    joined = invitations.accept(secret, User(username="new", is_admin=True))
    assert joined.roles == {"is_annotator": True, "is_admin": False, "is_engineer": False}
    assert [language.code for language in joined.languages.all()] == ["ky"]
    with pytest.raises(Forbidden):
        invitations.accept(secret, User(username="another"))


@pytest.mark.parametrize("ending", ["expired", "revoked", "admin left"])
def test_a_link_that_has_ended_makes_no_account(people, ending):
    secret = invite(people.admin)
    if ending == "expired":
        Invitation.objects.update(expires_at=timezone.now())
    elif ending == "revoked":
        invitations.revoke(people.admin, Invitation.objects.get().pk)
    else:
        people.admin.is_active = False
        accounts.save_person(None, people.admin, [])
    with pytest.raises(Forbidden):
        invitations.accept(secret, User(username="new"))
    assert not User.objects.filter(username="new").exists()


def test_only_an_admin_invites_and_only_to_a_usable_account(people):
    with pytest.raises(Forbidden):
        invite(people.engineer)
    with pytest.raises(Refused, match="at least one role"):
        invite(people.admin, is_annotator=False)
    with pytest.raises(Refused, match="at least one language"):
        invite(people.admin, languages=())
