from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation import sets
from annotation.guide_format import DEFAULT_QUOTAS
from annotation.models import RelevanceSet, Slot
from annotation.models.sets import MAX_QUOTA
from core.forms import Form
from core.models import Language, User


class SetForm(Form, forms.ModelForm):
    class Meta:
        model = RelevanceSet
        fields = ["title", "slug", "pool_depth", "blind"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["slug"].disabled = bool(self.instance.pk)
        quotas = sets.quotas_of(self.instance) if self.instance.pk else DEFAULT_QUOTAS
        for language in Language.objects.all():
            self.fields[f"quota_{language.code}"] = forms.IntegerField(
                label=_("Quota: %(language)s") % {"language": language},
                initial=quotas.get(language.code, 0),
                min_value=0,
                max_value=MAX_QUOTA,
            )
        if not self.instance.pk:
            people = User.objects.filter(is_active=True)
            self.fields["members"] = forms.TypedMultipleChoiceField(
                label=_("Members"),
                choices=[(person.pk, person) for person in people],
                coerce=lambda pk: people.get(pk=pk),
                initial=[person.pk for person in people],
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
        self.order_fields(["title", "slug", *(name for name in self.fields if name.startswith("quota_"))])

    @property
    def quotas(self) -> dict[str, int]:
        given = self.cleaned_data.items()
        return {
            name.removeprefix("quota_"): size for name, size in given if name.startswith("quota_") and size
        }


class AssignForm(Form):
    """Each choice is a person, NOBODY, or empty to leave things as they are."""

    NOBODY = "nobody"

    # Not a model field: that one hands any number to SQLite, which overflows.
    slots = forms.MultipleChoiceField(error_messages={"required": _("Tick at least one slot.")})
    owner = forms.ChoiceField(label=_("Owner"), required=False)
    reviewer = forms.ChoiceField(label=_("Reviewer"), required=False)

    def __init__(self, relevance_set: RelevanceSet, *args: Any) -> None:
        super().__init__(*args)
        self.people = {str(user.pk): user for user in User.objects.filter(is_active=True, is_annotator=True)}
        members = {str(pk) for pk in relevance_set.members.values_list("pk", flat=True)}
        choices: list[Any] = [
            ("", _("Leave as is")),
            *(pair for pair in self.people.items() if pair[0] in members),
            (self.NOBODY, _("Nobody")),
        ]
        if others := [pair for pair in self.people.items() if pair[0] not in members]:
            choices.append((_("Not members yet; assigning adds them"), others))
        fields: dict[str, Any] = self.fields
        fields["owner"].choices = fields["reviewer"].choices = choices
        self.offered = relevance_set.slots.filter(retired=False)
        fields["slots"].choices = lambda: self.offered.values_list("pk", "number")

    def clean_slots(self) -> list[Slot]:
        return list(self.offered.filter(pk__in=self.cleaned_data["slots"]))

    @property
    def changes(self) -> dict[str, User | None]:
        chosen = {role: self.cleaned_data[role] for role in ("owner", "reviewer")}
        return {role: self.people.get(choice) for role, choice in chosen.items() if choice}


class FreezeForm(Form):
    number = forms.IntegerField(widget=forms.HiddenInput)


class MemberForm(Form):
    """One of a page's buttons, each of which adds or removes one person."""

    add = forms.ChoiceField(required=False)
    remove = forms.ChoiceField(required=False)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.people = {str(person.pk): person for person in User.objects.prefetch_related("languages")}
        fields: dict[str, Any] = self.fields
        fields["add"].choices = fields["remove"].choices = self.people.items()
