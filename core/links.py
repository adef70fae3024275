from django.conf import settings
from django.http import HttpRequest


def absolute(path: str, request: HttpRequest | None = None) -> str:
    """A link to hand on. The request's own host serves only a site that has no address."""
    if request and not settings.TARAZA_URL:
        return request.build_absolute_uri(path)
    return settings.TARAZA_URL + path
