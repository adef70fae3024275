"""Sets and assignment in the admin. Queries, sign-offs and releases are only shown here."""

from typing import Any

from django.contrib import admin
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from annotation import assignment, history, policy, sets
from annotation.guide_format import DEFAULT_QUOTAS
from annotation.models import Query, Quota, Release, RelevanceSet, SignOff, Slot
from core.admin import HistoryAdmin
from core.admin_site import ReadOnlyAdmin, RecordForm, ServiceAdmin, actor
from core.models import AuditEvent, User


class QuotaInline(admin.TabularInline):
    model = Quota
    form = RecordForm
    fields = ["language", "size"]

    def get_extra(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> int:
        return 0 if obj else len(DEFAULT_QUOTAS)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(RelevanceSet)
class SetAdmin(ServiceAdmin):
    fields = ["slug", "title", "pool_depth", "blind"]
    inlines = [QuotaInline]
    list_display = ["slug", "title", "sizes", "blind"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[RelevanceSet]:
        return super().get_queryset(request).prefetch_related("quotas")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["slug"] if obj else []

    def get_formset_kwargs(self, request: HttpRequest, obj: Any, inline: Any, prefix: str) -> dict[str, Any]:
        kwargs = super().get_formset_kwargs(request, obj, inline, prefix)
        if request.method != "POST" and not obj.pk:  # A posted row that equals its initial would be ignored.
            kwargs["initial"] = [{"language": code, "size": size} for code, size in DEFAULT_QUOTAS.items()]
        return kwargs

    @admin.display(description=_("quotas"))
    def sizes(self, relevance_set: RelevanceSet) -> str:
        return " + ".join(f"{size} {language}" for language, size in sets.quotas_of(relevance_set).items())

    def store(self, request: HttpRequest, form: Any, formsets: Any) -> None:
        [rows] = formsets
        quotas = sets.quotas_of(form.instance) if form.instance.pk else {}
        changed = [row for row in rows if row.has_changed()]
        quotas |= {row.initial["language"]: 0 for row in changed if "language" in row.initial}
        quotas |= {row.instance.language_id: row.instance.size for row in changed}
        sets.save_set(actor(request), form.instance, quotas)

    def trail(self, record: RelevanceSet) -> dict[str, str]:
        return {"chain__name__exact": record.chain}


class AssignmentForm(RecordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        readers = Q(pk__in=policy.readers(self.instance.language_id))
        for name in ("owner", "reviewer"):
            field: Any = self.fields[name]
            field.queryset = User.objects.filter(readers | Q(pk=self.initial.get(name)))


@admin.register(Slot)
class SlotAdmin(ServiceAdmin):
    """One slot at a time. A set's board assigns many."""

    form = AssignmentForm
    fields = ["set", "slot", "state", "owner", "reviewer"]
    readonly_fields = ["set", "slot", "state"]
    list_display = ["slot", "set", "state", "owner", "reviewer"]
    list_per_page = 50
    list_filter = ["set", "language", "owner", "reviewer"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Slot]:
        live = Prefetch("queries", Query.objects.live().only("slot", "state"), to_attr="live")
        slots = super().get_queryset(request).filter(retired=False)
        return slots.select_related("set", "owner", "reviewer").prefetch_related(live)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # Slots follow from the quotas.

    @admin.display(description=_("slot"))
    def slot(self, slot: Slot) -> str:
        return slot.code

    @admin.display(description=_("state"))
    def state(self, slot: Any) -> str:
        return slot.live[0].get_state_display() if slot.live else str(_("Open"))

    def store(self, request: HttpRequest, form: Any, formsets: Any) -> None:
        if form.has_changed():
            assignment.assign(actor(request), form.instance, form.instance.owner, form.instance.reviewer)

    def trail(self, record: Slot) -> dict[str, str]:
        return {"chain__name__exact": record.set.chain, "action": "slot.assigned"}


@admin.register(Query)
class QueryAdmin(ReadOnlyAdmin):
    list_display = ["slot", "set", "wording", "state", "locked_at"]
    list_filter = ["set", "state", "kind"]
    list_select_related = ["set", "slot"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        fields = ["set", "slot", "state", "wording", "need", "origin", "kind", "law", "locked_at"]
        # A reason such as "nothing is relevant" tells the verdicts.
        return [*fields, "withdrawal_reason"] if obj and policy.sees_verdicts(actor(request), obj) else fields


@admin.register(SignOff)
class SignOffAdmin(ReadOnlyAdmin):
    fields = ["query", "owner", "reviewer", "signed_at", "voided_at", "digest", "content"]
    list_display = ["__str__", "query", "owner", "reviewer", "signed_at", "voided_at"]
    list_filter = ["query__set", "reviewer"]
    list_select_related = ["query__slot", "owner", "reviewer"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[SignOff]:
        """A blind query's voided sign-offs are left out whole: verdicts can be guessed from their hash."""
        reopened = Query.objects.filter(blind=True, sign_offs__voided_at__isnull=False).select_related("slot")
        hidden = [query for query in reopened if not policy.sees_verdicts(actor(request), query)]
        return super().get_queryset(request).exclude(query__in=hidden)

    def trail(self, record: SignOff) -> dict[str, str]:
        return {"subject": record.query.subject}


@admin.register(Release)
class ReleaseAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "frozen_at", "frozen_by", "version", "sha256"]
    list_filter = ["set"]
    list_select_related = ["set", "frozen_by", "version__system"]

    def trail(self, record: Release) -> dict[str, str]:
        return {"chain__name__exact": record.set.chain, "subject": record.subject}


admin.site.unregister(AuditEvent)


@admin.register(AuditEvent)
class GuardedHistoryAdmin(HistoryAdmin):
    """An admin may also be a blind reviewer."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEvent]:
        return history.open_to(actor(request), super().get_queryset(request))
