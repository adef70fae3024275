import re
from datetime import timedelta

import pytest
from django.test import RequestFactory
from django.utils import timezone
from rest_framework.exceptions import AuthenticationFailed

from core import tokens
from core.canonical import sha256
from core.errors import Forbidden, Refused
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


def test_a_token_only_reads_and_lasts_a_year_unless_asked_otherwise(engineer):
    tokens.create(None, engineer)
    token = ApiToken.objects.get()
    assert not token.can_write
    assert round((token.expires_at - token.created_at) / timedelta(days=1)) == 365


def test_an_expired_token_opens_nothing_and_says_why(engineer):
    secret = tokens.create(None, engineer)
    ApiToken.objects.update(expires_at=timezone.now())
    with pytest.raises(AuthenticationFailed, match="expired"):
        bearer(secret)


def test_a_bad_name_or_lifetime_is_refused_with_both_problems(engineer):
    for name, days in (("x" * 101, 0), ("a\0", -1), ("\ud800", 10**30)):
        with pytest.raises(Refused) as refusal:
            tokens.create(None, engineer, name, days=days)
        assert len(refusal.value.problems) == 2
    assert not ApiToken.objects.exists()


def test_people_make_only_their_own_tokens_and_an_admin_may_revoke_any(engineer):
    admin, other = User.objects.create(username="admin", is_admin=True), User.objects.create(username="other")
    secret = tokens.create(engineer, engineer)
    with pytest.raises(Forbidden):
        tokens.create(admin, engineer)
    with pytest.raises(Forbidden):
        tokens.revoke(other, ApiToken.objects.get())
    assert bearer(secret) == engineer
    tokens.revoke(admin, ApiToken.objects.get())
    assert ApiToken.objects.get().revoked_at


def test_the_page_shows_a_new_token_once_and_lists_and_revokes_only_ones_own(engineer, client):
    tokens.create(None, User.objects.create(username="other"), "theirs")
    client.force_login(engineer)
    made = client.post("/accounts/tokens/", {"name": "<b>CI</b>", "days": 7, "can_write": "on"})
    [secret] = re.findall(r"trz_[-\w]+", made.text)
    assert (bearer(secret), engineer.tokens.get().can_write) == (engineer, True)
    assert "no-store" in made["Cache-Control"]

    listed = client.get("/accounts/tokens/").text
    assert "&lt;b&gt;CI" in listed
    assert secret not in listed
    assert "theirs" not in listed
    replies = [
        client.post(f"/accounts/tokens/{token.pk}/revoke/") for token in ApiToken.objects.order_by("pk")
    ]
    assert [reply.status_code for reply in replies] == [404, 302]
    assert ApiToken.objects.get(revoked_at=None).name == "theirs"


def test_a_token_from_before_the_upgrade_keeps_working_and_only_reads(installation):
    installation.run("migrate")
    upgrade = f"""
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from core import tokens
tokens.create(None, User.objects.create(username="engineer"), can_write=True)
ApiToken.objects.update(digest={sha256("old")!r})
step = ("core", "0003_token_limits_and_runs")
loader = MigrationExecutor(connection).loader
for move in (loader.get_migration(*step).unapply, loader.get_migration(*step).apply):
    with connection.schema_editor() as editor:
        move(loader.project_state(step, at_end=False), editor)
print(tokens.BearerAuthentication().authenticate_credentials("old")[1].can_write)
"""
    assert installation.python(upgrade) == "False"


def test_the_command_prints_the_token_and_nothing_else(installation):
    installation.run("migrate")
    installation.python("User.objects.create(username='engineer')")
    [secret] = installation.run("create_token", "engineer").stdout.splitlines()
    check = f"print(tokens.BearerAuthentication().authenticate_credentials({secret!r})[0])"
    assert installation.python(f"from core import tokens; {check}") == "engineer"

    installation.run("create_token", "engineer", "--name", "CI", "--days", "2", "--write")
    assert installation.python("print(ApiToken.objects.get(can_write=True).name)") == "CI"

    unknown = installation.run("create_token", "nobody", check=False)
    assert (unknown.returncode, unknown.stdout) == (1, "")
    assert unknown.stderr == "No active person has the username 'nobody'.\n"
