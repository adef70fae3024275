from django.utils.translation import gettext as _

from core.errors import Refused


class SearchFailed(Refused):
    """The search gave no answer, or only part of one. This is never an empty result."""

    status = 503


def unusable_index(reason: str) -> SearchFailed:
    return SearchFailed(f"{reason} " + _("Rebuild the index, or run `taraza import_corpus` again."))
