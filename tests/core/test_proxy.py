import pytest
from django.test import Client

from core.proxy import client_address

HOST = "taraza.example.org"


@pytest.mark.parametrize(
    ("proxies", "peer", "forwarded", "client"),
    [
        ("127.0.0.1,::1", "127.0.0.1", "", "127.0.0.1"),
        ("127.0.0.1,::1", "::1", "192.0.2.1", "192.0.2.1"),
        ("127.0.0.1", "127.0.0.1", "192.0.2.9, 192.0.2.1", "192.0.2.1"),
        ("127.0.0.1", "192.0.2.1", "192.0.2.9", "192.0.2.1"),
        ("127.0.0.1", "127.0.0.1", "anything", "127.0.0.1"),
        ("172.18.0.0/16", "172.18.0.1", "2001:db8::1:2:3:4", "2001:db8::"),
        ("*", "172.18.0.1", "::ffff:192.0.2.1", "192.0.2.1"),
    ],
)
def test_only_a_proxys_own_word_names_the_client(rf, settings, proxies, peer, forwarded, client):
    settings.FORWARDED_ALLOW_IPS = proxies
    assert client_address(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == client


@pytest.fixture
def _https(settings, store):
    settings.SECURE_SSL_REDIRECT, settings.SECURE_HSTS_SECONDS = True, 60
    settings.ALLOWED_HOSTS = [HOST, *settings.LOOPBACK_HOSTS]


@pytest.mark.usefixtures("_https")
def test_only_what_the_proxy_calls_plain_http_is_redirected_so_nothing_loops():
    def get(**headers):
        return Client().get("/accounts/login/", HTTP_HOST=HOST, **headers)

    assert get(HTTP_X_FORWARDED_PROTO="http").url == f"https://{HOST}/accounts/login/"
    for reply in (get(HTTP_X_FORWARDED_PROTO="https"), get()):
        assert (reply.status_code, reply["Strict-Transport-Security"]) == (200, "max-age=60")


@pytest.mark.usefixtures("_https")
def test_plain_http_on_loopback_still_works():
    client = Client(enforce_csrf_checks=True, HTTP_HOST="127.0.0.1:8000", HTTP_ORIGIN="http://127.0.0.1:8000")
    client.cookies["csrftoken"] = "t" * 32
    assert client.get("/healthz").status_code == 200
    assert client.post("/accounts/login/", {"csrfmiddlewaretoken": "t" * 32}).status_code == 200


@pytest.mark.embedded_only
def test_check_deploy_is_clean_with_an_https_address(installation):
    installation.configure(TARAZA_URL=f"https://{HOST}")
    checked = installation.run("check", "--deploy", "--fail-level=WARNING")
    assert "no issues (1 silenced)" in checked.stdout
