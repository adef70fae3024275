import gzip
import json
import threading
from base64 import b64encode

import pytest

from search.errors import SearchFailed
from search.remote import calls
from tests.search.remote.servers import Raw, make_certificates, serving


def ask(address):
    return calls.call("POST", address, {}, {"size": 1})


def test_by_default_no_host_is_called():
    with serving() as server, pytest.raises(SearchFailed, match="not an allowed host"):
        ask(server.url)
    assert server.requests == []


def test_an_allowed_host_opens_no_other_port_or_scheme(endpoint):
    with serving() as other:
        for address in (other.url, endpoint.url.replace("http:", "https:")):
            with pytest.raises(SearchFailed, match="not an allowed host"):
                ask(address)
    assert other.requests == endpoint.requests == []


def test_a_redirect_is_not_followed_even_to_an_allowed_host(endpoint, settings):
    with serving() as other:
        settings.SEARCH_HOSTS_WITH_SECRETS += f" {other.url}"
        endpoint.answer = lambda request: Raw(status=307, headers={"Location": other.url})
        with pytest.raises(SearchFailed, match=r"redirects \(HTTP 307\)"):
            ask(endpoint.url)
    assert other.requests == []


def test_a_proxy_in_the_environment_is_not_used(endpoint, monkeypatch):
    with serving() as proxy:
        for name, value in {"http_proxy": proxy.url, "all_proxy": proxy.url, "no_proxy": ""}.items():
            monkeypatch.setenv(name, value)
        assert ask(endpoint.url)["hits"]
    assert proxy.requests == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Raw(status=500), "HTTP 500"),
        (Raw(b"", status=204), "HTTP 204"),
        (Raw(b"<html>Sign in</html>"), "no usable “JSON”"),
        (Raw(b"[" * 100_000), "no usable “JSON”"),
        (Raw(b'{"hits": []}', headers={"Content-Length": 100}), "was cut"),
        (Raw(gzip.compress(b" " * 2**21), headers={"Content-Encoding": "gzip"}), "larger than 1 MB"),
        ({"timed_out": True, "hits": []}, r"in part \(timed_out\)"),
        ({"_shards": {"failed": 1}, "hits": []}, r"in part \(_shards.failed\)"),
    ],
)
def test_a_bad_reply_is_a_failure_that_names_its_cause(endpoint, monkeypatch, reply, cause):
    monkeypatch.setattr(calls, "MAX_MEGABYTES", 1)
    endpoint.answer = lambda request: reply
    with pytest.raises(SearchFailed, match=cause):
        ask(endpoint.url)


def test_a_server_that_never_answers_times_out(endpoint, monkeypatch):
    monkeypatch.setattr(calls, "SECONDS", 0.05)
    given_up = threading.Event()
    endpoint.answer = lambda request: given_up.wait(60)
    with pytest.raises(SearchFailed, match=r"did not answer in 0\.05 seconds"):
        ask(endpoint.url)
    given_up.set()


def test_a_server_that_is_down_is_not_called_slow(endpoint):
    endpoint.shutdown()
    endpoint.server_close()
    with pytest.raises(SearchFailed, match="could not be made"):
        ask(endpoint.url)


def test_a_private_ca_is_trusted_only_for_the_host_that_names_it(settings, tmp_path):
    with serving(make_certificates(tmp_path)) as server, serving(tmp_path) as other:
        entry = server.url.replace("://", "://reader:p%40ss@") + f"?ca={tmp_path}/ca.pem"
        settings.SEARCH_HOSTS_WITH_SECRETS = f"{entry}\n{other.url}"
        assert ask(server.url)["hits"]
        with pytest.raises(SearchFailed, match="CERTIFICATE_VERIFY_FAILED"):
            ask(other.url)
        settings.SEARCH_HOSTS_WITH_SECRETS = f"{other.url}?ca={tmp_path}/missing.pem"
        with pytest.raises(SearchFailed, match="No such file"):
            ask(other.url)
    assert server.requests[0].headers["Authorization"] == "Basic " + b64encode(b"reader:p@ss").decode()
    assert other.requests == []


def test_credentials_go_only_to_their_own_host(endpoint, settings):
    with serving() as other:
        settings.SEARCH_HOSTS_WITH_SECRETS += f"?header=Authorization:Bearer%20a+b== {other.url}"
        ask(endpoint.url), ask(other.url)
    assert endpoint.requests[0].headers["Authorization"] == "Bearer a+b=="
    assert "Authorization" not in other.requests[0].headers


def test_a_secret_that_the_server_quotes_is_masked(endpoint, settings):
    def quoting(request):
        reason = f"{request.headers['Authorization']} is reader:hunter2"
        return Raw(json.dumps({"error": {"root_cause": [{"reason": reason}]}}).encode(), 401)

    settings.SEARCH_HOSTS_WITH_SECRETS = endpoint.url.replace("://", "://reader:hunter2@")
    endpoint.answer = quoting
    with pytest.raises(SearchFailed, match=r"HTTP 401, Basic \*\*\* is reader:\*\*\*\.$"):
        ask(endpoint.url)


@pytest.mark.parametrize("ending", ["/hunter2", "?token=hunter2", "?header=hunter2", "?header=A:hunter2%0A"])
def test_a_malformed_entry_is_named_by_its_number_alone(endpoint, settings, ending):
    settings.SEARCH_HOSTS_WITH_SECRETS += f" {endpoint.url}{ending}"
    with pytest.raises(SearchFailed, match="Entry 2 of TARAZA_SEARCH_HOSTS") as failure:
        ask(endpoint.url)
    assert "hunter2" not in str(failure.value)
    assert endpoint.requests == []


def test_a_path_reads_nested_keys_dotted_keys_and_lists():
    value = {"a": {"x": 0}, "a.b": {"c": [{"d": 7}]}}
    assert [calls.pick(value, path) for path in ("a.x", "a.b.c.0.d", "a.b.c.1", "a.x.y")] == [
        0,
        7,
        None,
        None,
    ]
