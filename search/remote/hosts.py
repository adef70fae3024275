"""The hosts that TARAZA_SEARCH_HOSTS allows, each with its own credentials and CA.

Secrets stay in the environment, tied to their host, so no engineer can read them or send them elsewhere.
"""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from search.errors import SearchFailed

_ADDRESS = re.compile(
    r"(?P<scheme>https?)://(?P<name>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>\d{1,5}))?(?P<path>/[^\s?#@\\]*)?",
    re.ASCII | re.IGNORECASE,
)
_HEADER = re.compile(r"([\w-]+): *([!-~][ -~]*)", re.ASCII)


@dataclass(frozen=True)
class Host:
    origin: str
    ca_file: str | None
    headers: dict[str, str] = field(repr=False)
    secrets: list[str] = field(repr=False)

    def masked(self, text: str) -> str:
        """A server may quote the request that it refuses."""
        for secret in sorted(self.secrets, key=len, reverse=True):
            text = text.replace(secret, "***")
        return text


def locate(address: str) -> tuple[Host, str]:
    """The allowed host of this address, and the path on it. A refusal never repeats a password."""
    parts = _ADDRESS.fullmatch(address)
    if not parts or not address.isprintable():
        raise SearchFailed(
            _(
                "Write the address as https://host:port/path, with no password and no “?”. "
                "Credentials belong in TARAZA_SEARCH_HOSTS on the server."
            )
        )
    origin = _origin(parts)
    if host := _allowed().get(origin):
        return host, parts["path"] or ""
    message = _("%(host)s is not an allowed host. Whoever runs Taraza can add it to TARAZA_SEARCH_HOSTS.")
    raise SearchFailed(message % {"host": origin})


def _origin(parts: re.Match[str]) -> str:
    scheme = parts["scheme"].lower()
    return f"{scheme}://{parts['name'].lower()}:{int(parts['port'] or (443 if scheme == 'https' else 80))}"


def _allowed() -> dict[str, Host]:
    hosts = {}
    for number, entry in enumerate(settings.SEARCH_HOSTS_WITH_SECRETS.split(), 1):
        try:
            host = _parse(entry)
        except ValueError:
            message = _("Entry %(number)d of TARAZA_SEARCH_HOSTS is malformed. See docs/search.md.")
            raise SearchFailed(message % {"number": number}) from None  # The cause may quote a password.
        hosts[host.origin] = host
    return hosts


def _parse(entry: str) -> Host:
    url = urlsplit(entry)
    login, _at, place = url.netloc.rpartition("@")
    parts = _ADDRESS.fullmatch(f"{url.scheme}://{place}")
    if not parts or url.path.strip("/") or url.fragment:
        raise ValueError
    ca_file, headers, secrets = None, {}, []
    if login:
        user, password = map(unquote, login.split(":", 1))
        headers["Authorization"] = "Basic " + b64encode(f"{user}:{password}".encode()).decode()
        secrets.append(password)
    for option in filter(None, url.query.split("&")):
        name, value = map(unquote, option.split("=", 1))  # parse_qsl would turn a token's "+" into a space.
        if name == "ca":
            ca_file = value
        elif name == "header" and (header := _HEADER.fullmatch(value)):
            headers[header[1]] = header[2]
        else:
            raise ValueError
    secrets += [value.split()[-1] for value in headers.values()]
    return Host(_origin(parts), ca_file, headers, list(filter(None, secrets)))
