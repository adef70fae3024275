import pytest
from django.test import RequestFactory
from rest_framework.exceptions import AuthenticationFailed

from core import tokens
from core.errors import Forbidden
from core.models import ApiToken, AuditEvent, User


@pytest.fixture
def engineer(store):
    return User.objects.create(username="engineer", is_engineer=True)


def bearer(secret):
    request = RequestFactory().get("/", headers={"Authorization": f"Bearer {secret}"})
    return tokens.BearerAuthentication().authenticate(request)[0]


def test_a_token_names_its_person(engineer):
    assert bearer(tokens.create(None, engineer)) == engineer


def test_the_token_itself_is_stored_nowhere(engineer):
    secret = tokens.create(None, engineer)
    assert secret not in str([*ApiToken.objects.values(), *AuditEvent.objects.values()])


def test_an_unknown_token_or_a_stored_digest_opens_nothing(engineer):
    secret = tokens.create(None, engineer)
    for wrong in (secret[:-1], ApiToken.objects.get().digest, "\xff", "\0", ""):
        with pytest.raises(AuthenticationFailed):
            bearer(wrong)


def test_revoking_ends_one_token_and_is_recorded_once(engineer):
    first, second = tokens.create(None, engineer), tokens.create(None, engineer)
    for _ in range(2):
        tokens.revoke(None, ApiToken.objects.earliest("pk"))
    with pytest.raises(AuthenticationFailed):
        bearer(first)
    assert bearer(second) == engineer
    assert AuditEvent.objects.filter(action="token.revoked").count() == 1


def test_a_deactivated_persons_token_stops_working(engineer):
    secret = tokens.create(None, engineer)
    User.objects.update(is_active=False)
    with pytest.raises(AuthenticationFailed):
        bearer(secret)


def test_only_an_admin_makes_or_revokes_tokens(engineer):
    secret = tokens.create(User.objects.create(username="admin", is_admin=True), engineer)
    with pytest.raises(Forbidden):
        tokens.create(engineer, engineer)
    with pytest.raises(Forbidden):
        tokens.revoke(engineer, ApiToken.objects.get())
    assert bearer(secret) == engineer


def test_the_command_prints_the_token_and_nothing_else(installation):
    installation.run("migrate")
    installation.python("User.objects.create(username='engineer')")
    [secret] = installation.run("create_token", "engineer").stdout.splitlines()
    check = f"print(tokens.BearerAuthentication().authenticate_credentials({secret!r})[0])"
    assert installation.python(f"from core import tokens; {check}") == "engineer"

    unknown = installation.run("create_token", "nobody", check=False)
    assert (unknown.returncode, unknown.stdout) == (1, "")
    assert unknown.stderr == "No active person has the username 'nobody'.\n"
