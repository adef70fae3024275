"""Handling a posted form: its step is done once, and a refusal keeps what was typed."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseRedirect, QueryDict

from core.canonical import digest
from core.errors import Refused
from core.forms import Form
from core.models import Receipt, User


class Request(HttpRequest):
    """A request that has passed the login middleware."""

    user: User


def submit(request: HttpRequest, form: Form, step: Callable[[], str]) -> HttpResponseRedirect | None:
    """Run `step`, which returns where to go next. None means: show the form, with `form.status`."""
    if not form.is_bound:
        return None
    # The CSRF token is masked anew for each page, so only the same form sent again has the same key.
    key = digest([request.user.pk, request.path, sorted(request.POST.lists())])
    receipts = Receipt.objects.filter(key=key).values_list("location", flat=True)
    if not (location := receipts.first()):
        form.status = 400
        try:
            if form.is_valid():
                location = step()
                Receipt.objects.bulk_create([Receipt(key, location)], ignore_conflicts=True)
        except Refused as refusal:
            location = receipts.first()  # A double click: its twin may have just finished.
            form.refuse(refusal)
    return HttpResponseRedirect(location) if location else None


def posted(request: HttpRequest, button: str = "") -> QueryDict | None:
    """On a page of several forms, `button` is the name of the one that sends this form."""
    return request.POST if request.method == "POST" and (not button or button in request.POST) else None
