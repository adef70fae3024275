from django import forms
from django.contrib.auth.forms import BaseUserCreationForm
from django.http import QueryDict

from core.errors import Refused
from core.models import Invitation, User


class Form(forms.Form):
    """A form whose step may be refused after the fields have passed."""

    status = 200

    def refuse(self, refusal: Refused) -> None:
        self.status = refusal.status
        for problem in refusal.problems:
            self.add_error(None, problem)


class NewPersonForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username", "name", "email"]


class InvitationForm(Form, forms.ModelForm):
    class Meta:
        model = Invitation
        fields = ["name", "is_annotator", "is_admin", "is_engineer", "languages"]
        widgets = {"languages": forms.CheckboxSelectMultiple}

    def __init__(self, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={"is_annotator": True})
