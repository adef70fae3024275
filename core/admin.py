"""People, languages, API tokens and the audit trail in the admin."""

from typing import Any

import allauth.account.admin
import allauth.mfa.admin
import allauth.socialaccount.admin  # noqa: F401 (they register their models)
from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin  # noqa: F401 (it registers Group)
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from core import accounts, tokens
from core.admin_site import ReadOnlyAdmin, RecordForm, ServiceAdmin, actor
from core.models import ApiToken, AuditEvent, Language, User

# allauth's own pages would show TOTP secrets, and write with no audit event.
admin.site.unregister([Group, *(model for model in admin.site._registry if "allauth" in model.__module__)])


class PersonForm(auth_forms.SetPasswordMixin, RecordForm):
    """On a stored person, empty password fields keep the password."""

    password1, password2 = auth_forms.SetPasswordMixin.create_password_fields(_("New password"))

    class Meta:
        field_classes = {"username": auth_forms.UsernameField}
        widgets = {"languages": forms.CheckboxSelectMultiple}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        wanted = not self.instance.pk or bool(self.data.get("password1") or self.data.get("password2"))
        self.fields["password1"].required = self.fields["password2"].required = wanted

    def _post_clean(self) -> None:
        """A password is checked against the names, which reach the instance only here."""
        super()._post_clean()  # type: ignore[misc]
        self.validate_passwords()
        self.validate_password_for_user(self.instance)


@admin.register(User)
@method_decorator(sensitive_post_parameters(), name="changeform_view")
class PersonAdmin(ServiceAdmin):
    form = PersonForm
    fieldsets = [
        (None, {"fields": ["username", "name", "email", "is_active"]}),
        (_("Roles and languages"), {"fields": ["is_annotator", "is_admin", "is_engineer", "languages"]}),
        (_("Password"), {"fields": ["password1", "password2"]}),
    ]
    list_display = ["username", "name", "reads", "is_annotator", "is_admin", "is_engineer", "is_active"]
    list_filter = ["is_active", "is_annotator", "is_admin", "is_engineer", "languages"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("languages")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["username"] if obj else []  # Sign-offs and releases name people by it.

    @admin.display(description=_("reads"))
    def reads(self, person: User) -> str:
        return ", ".join(map(str, person.languages.all()))

    def store(self, request: HttpRequest, form: Any, formsets: Any) -> None:
        person = form.instance
        if form.cleaned_data["password1"]:
            form.set_password_and_save(person, commit=False)
        accounts.save_person(actor(request), person, form.cleaned_data["languages"])
        if form.cleaned_data["password1"]:
            update_session_auth_hash(request, person)

    def trail(self, record: User) -> dict[str, str]:
        return {"subject": f"person:{record.pk}"}


@admin.register(Language)
class LanguageAdmin(ServiceAdmin):
    fields = ["code", "name"]
    list_display = ["code", "name"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["code"] if obj else []

    def store(self, request: HttpRequest, form: Any, formsets: Any) -> None:
        accounts.save_language(actor(request), form.instance)

    def trail(self, record: Language) -> dict[str, str]:
        return {"subject": f"language:{record.pk}"}


TOKEN_FIELDS = ("user", "name", "can_write", "created_at", "expires_at", "revoked_at")


@admin.register(ApiToken)
class TokenAdmin(ReadOnlyAdmin):
    actions = ["revoke"]
    fields = TOKEN_FIELDS
    list_display = ["__str__", *TOKEN_FIELDS]
    list_filter = ["user", "can_write"]
    list_select_related = ["user"]

    @admin.action(description=_("Revoke the selected tokens"))
    def revoke(self, request: HttpRequest, selected: QuerySet[ApiToken]) -> None:
        for token in selected:
            tokens.revoke(actor(request), token)
        self.message_user(request, _("The tokens are revoked."))

    def trail(self, record: ApiToken) -> dict[str, str]:
        return {"subject": f"person:{record.user_id}"}


@admin.register(AuditEvent)
class HistoryAdmin(ReadOnlyAdmin):
    list_display = ["chain", "position", "at", "actor", "action", "subject", "hash"]
    list_display_links = ["position"]
    list_filter = ["chain", "actor"]  # A list of the actions would read every event.
    show_full_result_count = False
    list_select_related = ["chain", "actor"]
    ordering = ["-pk"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        """What happened to a query is on its own page, which knows who may see verdicts."""
        about_a_query = not obj or obj.subject.startswith("query:")
        return [*self.list_display, *([] if about_a_query else ["before", "after"])]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup in ("subject", "action") or super().lookup_allowed(lookup, value, request)
