from collections.abc import Iterator
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from annotation.exchange.reading import File
from annotation.models import RelevanceSet
from core import limits
from core.forms import Form
from core.models import Language


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    widget = _FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        return [clean_one(upload, initial) for upload in data or [None]]


class ImportForm(Form):
    slug = forms.SlugField(
        label=_("short name"), max_length=50, help_text=_("Used in links; it never changes.")
    )
    uploads = _FilesField(
        label=_("Files"), help_text=_("If queries and labels are in separate files, choose them together.")
    )
    language = forms.TypedChoiceField(label=_("Language, where the file states none"), required=False)
    threshold = forms.FloatField(
        label=_("Lowest relevant rating"), initial=1, help_text=_("Only for files with ratings.")
    )

    def __init__(self, relevance_set: RelevanceSet | None, *args: Any) -> None:
        super().__init__(*args)
        self.set = relevance_set
        if relevance_set:
            del self.fields["slug"]
        fields: dict[str, Any] = self.fields
        languages = [(language.code, language) for language in Language.objects.all()]
        fields["language"].choices = [("", _("Tell it from each query")), *languages]

    @property
    def chosen_slug(self) -> str:
        return self.set.slug if self.set else self.cleaned_data["slug"]

    def contents(self) -> Iterator[File]:
        """One at a time, and only far enough for the reader to see that a file is past its limit."""
        return ((upload.name, upload.read(limits.QUERY_FILE + 1)) for upload in self.cleaned_data["uploads"])
