import re
import time
from base64 import b32decode

import pytest
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.core.management import call_command

from core.errors import Forbidden
from core.login import totp
from core.models import User
from tests.core.login.entering import SECURITY, events, is_in, log_in, stranger
from tests.pages.browsing import Browser
from tests.team import PASSWORD

SECRET, ON, OFF = "A" * 32, "Switch two-step login on", "Switch two-step login off"


def phone(secret=SECRET):
    return TOTP(b32decode(secret), 6, SHA1(), 30).generate(time.time()).decode()


@pytest.fixture
def recovery(people):
    return totp.switch_on(people.owner, SECRET)


def test_switching_on_needs_the_password_and_a_code_and_shows_recovery_codes_once(people):
    page = Browser(people.owner).open(SECURITY)
    assert not page.press("Set it up", password="wrong").offers(ON)
    assert page.browser.post(f"{SECURITY}totp/", code="1").url == SECURITY
    scan = page.press("Set it up", password=PASSWORD).press(ON, code="1")
    assert totp.codes_left(people.owner) is None
    [secret] = re.findall("<code>(.*?)</code>", scan.html)
    codes = re.findall("<code>(.*?)</code>", scan.press(ON, code=phone(secret)).html)
    assert len(codes) == 10
    assert codes[0] not in page.browser.open(SECURITY).html
    assert is_in(log_in().press("Log in", code=codes[0]))
    assert events("totp.") == [("totp.switched_on", "owner")]


def test_the_password_alone_opens_nothing_and_the_code_leads_to_the_page_asked_for(recovery):
    asking = log_in(url="/sets/")
    assert not is_in(asking)
    assert not is_in(asking.press("Log in", code="үч"))
    assert asking.press("Log in", code=phone()).url == "/sets/"
    assert events("login.") == [("login.code_failed", None), ("login.succeeded", "owner")]


def test_a_code_alone_opens_nothing(recovery):
    assert not is_in(stranger().post("/accounts/login/code/", code=phone()))


def test_a_code_works_once(recovery):
    for code in (phone(), recovery[0]):
        assert [is_in(log_in().press("Log in", code=code)) for _ in range(2)] == [True, False]


def test_guessing_codes_is_throttled_from_all_addresses_together(recovery):
    tried = [log_in(browser=stranger(f"192.0.2.{n}")).press("Log in", code="1").status for n in range(6)]
    assert tried == [200] * 5 + [429]


def test_a_person_deactivated_between_the_steps_does_not_get_in(recovery):
    asking = log_in()
    User.objects.filter(username="owner").update(is_active=False)
    assert asking.press("Log in", code=phone()).status == 403
    assert events("login.") == []


def test_switching_off_needs_the_password(people, recovery):
    page = Browser(people.owner).open(SECURITY)
    assert page.press(OFF, password="wrong").offers(OFF)
    page.press(OFF, password=PASSWORD)
    assert is_in(log_in())


def test_an_admin_or_a_command_clears_a_lost_phone_and_nobody_else_does(people, recovery, capsys):
    with pytest.raises(Forbidden):
        totp.switch_off(people.engineer, people.owner)
    Browser(people.admin).open(f"/people/{people.owner.pk}/recovery/").press(OFF)
    assert is_in(log_in())
    totp.switch_on(people.owner, SECRET)
    call_command("recover_account", "owner")
    assert not is_in(log_in())
    call_command("recover_account", "owner", "--clear-totp")
    assert is_in(log_in())
    assert [actor for _action, actor in events("totp.switched_off")] == ["admin", None]
