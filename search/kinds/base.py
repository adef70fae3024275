from collections.abc import Mapping
from typing import Any, Self

from django.utils.translation import gettext as _

from core.errors import Refused
from core.forms import Form


class BaseSettings(Form):
    """A kind's settings: their defaults, their checks and their fields on the page, all in one place.

    A version stores `config`, so every cleaned value must be plain JSON.
    """

    # Stored with each version but set by this program, such as the analyser that the version needs.
    fixed: Mapping[str, Any] = {}

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        """These settings over the defaults, or a refusal that lists every problem."""
        blank = cls()
        form = cls({**{field.name: field.initial for field in blank}, **given})
        unknown = sorted(given.keys() - blank.fields.keys() - cls.fixed.keys())
        problems = [_("A system has no setting called “%(key)s”.") % {"key": key} for key in unknown]
        problems += [f"{field.label}: {error}" for field in form for error in field.errors]
        if problems := [*problems, *map(str, form.non_field_errors())]:
            raise Refused(*problems)
        return form

    @property
    def config(self) -> dict[str, Any]:
        return {**self.fixed, **self.cleaned_data}
