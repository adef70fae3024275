from datetime import date, datetime, time
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation import guide_format, history
from annotation.views.access import load_set, require_insider
from core.forms import Form
from core.models import AuditEvent, User
from core.submissions import Request

A_PAGE = 50
EARLIEST = date(2000, 1, 1)  # The year 1 has no UTC east of Greenwich.


class Filters(Form):
    slot = forms.CharField(
        label=_("Slot"), required=False, widget=forms.TextInput({"placeholder": "ru-01", "size": 8})
    )
    who = forms.ModelChoiceField(User.objects.all(), label=_("Who"), required=False, empty_label=_("Anyone"))
    what = forms.ChoiceField(
        label=_("What"), required=False, choices=[("", _("Anything")), *history.ACTIONS.items()]
    )
    since = forms.DateField(label=_("From date"), required=False, widget=forms.DateInput({"type": "date"}))
    page = forms.IntegerField(required=False, min_value=1, max_value=10**6, widget=forms.HiddenInput)

    def clean_slot(self) -> Any:
        code = self.cleaned_data["slot"].lower()
        if code and not guide_format.parse_slot_id(code):
            raise forms.ValidationError(_("A slot's id looks like ru-01."))
        return code

    def clean_since(self) -> datetime | None:
        """The day's first moment. SQLite would call Python for the date of every event in the chain."""
        day = self.cleaned_data["since"]
        return day and datetime.combine(max(day, EARLIEST), time.min, timezone.get_current_timezone())


def set_history(request: Request, slug: str) -> HttpResponse:
    require_insider(request.user)
    relevance_set = load_set(request.user, slug)
    filters = Filters(request.GET)
    events = history.events(request.user, relevance_set)
    if not filters.is_valid():
        events = events.none()
    wanted = filters.cleaned_data
    for field, lookup in (("who", "actor"), ("what", "action"), ("since", "at__gte")):
        if wanted.get(field):
            events = events.filter(**{lookup: wanted[field]})
    if slot := guide_format.parse_slot_id(wanted.get("slot", "")):
        queries = relevance_set.queries.filter(slot__language=slot[0], slot__number=slot[1])
        about = [*(query.subject for query in queries), f"slot:{wanted['slot']}"]
        # Found apart, or the database would rather read the whole chain in order.
        events = events.filter(
            pk__in=list(AuditEvent.objects.filter(subject__in=about).values_list("pk", flat=True))
        )
    number = wanted.get("page") or 1
    # One more than fits tells whether there is a next page. Counting them would read the whole chain.
    found = list(events[(number - 1) * A_PAGE : number * A_PAGE + 1])
    context = {
        "set": relevance_set,
        "filters": filters,
        "entries": history.entries(found[:A_PAGE]),
        "newer": number - 1,
        "older": len(found) > A_PAGE and number + 1,
    }
    return render(request, "annotation/history.html", context)
