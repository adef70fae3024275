"""What a request was before it passed the team's proxy: whose it is, and whether it came over TLS."""

from collections.abc import Callable
from functools import lru_cache
from ipaddress import IPv4Address, ip_address, ip_network
from typing import Any

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port


def client_address(request: HttpRequest) -> str:
    """Only a proxy is believed, and only the last entry: the client wrote those before it."""
    address = request.META.get("REMOTE_ADDR", "")
    forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2].strip()
    if forwarded and _is_proxy(address, settings.FORWARDED_ALLOW_IPS):
        return _subscriber(forwarded) or address
    return _subscriber(address)


@lru_cache
def _is_proxy(address: str, allowed: str) -> bool:
    proxies = allowed.replace(",", " ").split()
    return "*" in proxies or any(ip_address(address) in ip_network(proxy, strict=False) for proxy in proxies)


def _subscriber(text: str) -> str:
    """One subscriber of IPv6 holds a whole /64."""
    try:
        address = ip_address(text)
    except ValueError:
        return ""
    if isinstance(address, IPv4Address):
        return text
    return str(address.ipv4_mapped or ip_address(int(address) >> 64 << 64))


class SchemeMiddleware:
    """Lets SecurityMiddleware redirect to HTTPS only what the proxy says came as plain HTTP.

    Taraza itself sees no TLS, so to redirect whatever is not marked secure would loop behind a silent proxy.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        if not settings.SECURE_SSL_REDIRECT:
            raise MiddlewareNotUsed
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        request.META["taraza.url_scheme"] = request.scheme
        if request.headers.get("X-Forwarded-Proto") != "http":
            request.META["wsgi.url_scheme"] = "https"
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *view: Any) -> None:
        """A client on this machine did speak plain HTTP, and its links and CSRF check must say so."""
        if split_domain_port(request.get_host())[0] in settings.LOOPBACK_HOSTS:
            request.META["wsgi.url_scheme"] = request.META["taraza.url_scheme"]
