"""Document codes. A code is opaque and kept verbatim: `007` is not `7`, and `a.pdf` is not `a`."""

import re
from urllib.parse import unquote

from django.utils.translation import gettext as _

from core.errors import Refused

MAX_LENGTH = 100

_HOST = r"(?:www\.)?cbd\.minjust\.gov\.kg"
_LINK = re.compile(rf"https?://|{_HOST}/", re.IGNORECASE)
_PAGE = re.compile(
    rf"(?:https?://)?{_HOST}/(?:act/view/[a-z]{{2}}-[a-z]{{2}}/([^/?#]+)(?:/\d+)?"
    r"|([^/?#]+)(?:/edition/\d+(?:/[a-z]{2})?)?)/?(?:[?#].*)?",
    re.IGNORECASE,
)


def problem(code: str) -> str | None:
    """Why this cannot be a code. TREC files, which are split at whitespace, must be able to carry it."""
    if not code:
        return _("A document code cannot be empty.")
    if len(code) > MAX_LENGTH:
        return _("A document code has at most %(limit)d characters.") % {"limit": MAX_LENGTH}
    if " " in code or not code.isprintable():
        return _("A document code cannot hold spaces or invisible characters.")
    return None


def from_text(text: str) -> str:
    """The code in what a person pasted: the code itself, or a link to the act's page in ЦБД."""
    code = text.strip()
    if _LINK.match(code):
        page = _PAGE.fullmatch(code)
        if not page:
            raise Refused(_("This is not a link to an act on cbd.minjust.gov.kg. Enter the act's code."))
        code = unquote(page[1] or page[2])
    if fault := problem(code):
        raise Refused(fault)
    return code
