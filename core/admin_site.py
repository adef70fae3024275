"""The admin's site, and what makes its pages write through the services and show only what they list."""

from abc import abstractmethod
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import admin
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _

from core.errors import Refused
from core.models import User

STALE = _("This changed after you opened the page. Open it again, then repeat your change.")


def actor(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


class Site(admin.AdminSite):
    site_header = site_title = "Taraza"
    index_title = _("Administration")

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if self.has_permission(request):
            return redirect("admin:index")
        if request.user.is_authenticated:  # The login page would only send them back here.
            raise PermissionDenied
        return auth_views.redirect_to_login(request.GET.get("next", reverse("admin:index")))

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("password")  # Django's own page would leave no audit event.


class RecordForm(forms.ModelForm):
    """Carries the values that it showed, so that a stale tab cannot undo someone else's change."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            # In a table's row Django prints no label. A related field's widget is inside a wrapper.
            widget: Any = getattr(field.widget, "widget", field.widget)
            widget.attrs["aria-label"] = field.label
            field.show_hidden_initial = not self.instance._state.adding and name in self.initial

    def clean(self) -> dict[str, Any] | None:
        for field in self:
            if field.html_initial_name in self.data and self.has_changed():
                hidden = field.field.hidden_widget()
                shown = hidden.value_from_datadict(self.data, self.files, field.html_initial_name)
                if field.field.has_changed(field.initial, shown):
                    raise forms.ValidationError(STALE)
        return super().clean()


class ReadOnlyAdmin(admin.ModelAdmin):
    actions: Any = None

    def trail(self, record: Any) -> dict[str, str]:
        """The filter that finds a record's audit events."""
        return {"subject": record.subject}

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        record = self.get_object(request, object_id)
        trail = self.trail(record) if record else {}
        return redirect(f"{reverse('admin:core_auditevent_changelist')}?{urlencode(trail)}")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django filters on any column that a URL names, which would spell out a hidden one."""
        listed = [entry for entry in self.list_filter if isinstance(entry, str)]
        endings = ("exact", "isnull", "id__exact", "code__exact", "name__exact")
        return lookup in [f"{name}__{ending}" for name in listed for ending in endings]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class ServiceAdmin(ReadOnlyAdmin):
    """Writes by `store` alone.

    A service refuses after the form has passed. Its transaction is then rolled back, and the same request is
    answered again with the refusal as the form's error, which keeps what was typed.
    """

    form = RecordForm

    @abstractmethod
    def store(self, request: HttpRequest, form: Any, formsets: Any) -> None:
        """Hand a valid form, whose instance is not saved yet, to its service."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return True

    def save_model(self, request: HttpRequest, obj: Model, form: Any, change: bool) -> None:
        """Waits for `save_related`, which also has the inlines."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        self.store(request, form, formsets)

    def construct_change_message(self, *args: Any, **kwargs: Any) -> list[Any]:
        return []  # The audit trail says what changed.

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except Refused as refusal:
            vars(request)["refusal"] = refusal.problems
        except IntegrityError:  # Two requests made the same record at once.
            vars(request)["refusal"] = [STALE]
        return super().changeform_view(request, *args, **kwargs)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form_class: Any = super().get_form(request, obj, change, **kwargs)
        if not (problems := vars(request).get("refusal", [])):
            return form_class

        class Refusing(form_class):
            def clean(self) -> None:
                super().clean()
                raise forms.ValidationError(problems)

        return Refusing
