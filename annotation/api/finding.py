"""From a URL to the set or release that it names."""

from django.utils.translation import gettext as _
from rest_framework.exceptions import NotFound

from annotation import membership
from annotation.models import Release, RelevanceSet
from core.models import User

SET = "sets/<slug:slug>/"
RELEASE = f"{SET}releases/<int:number>/"


def find_set(user: User, slug: str) -> RelevanceSet:
    """Whatever the API shows of a set, it reaches through here."""
    if found := membership.sets_of(user).filter(slug=slug).first():
        return found
    raise NotFound(_("There is no set “%(slug)s”.") % {"slug": slug})


def find_release(user: User, slug: str, number: int) -> Release:
    if release := find_set(user, slug).releases.select_related("baseline_job").filter(number=number).first():
        return release
    raise NotFound(_("There is no release v%(number)d of “%(slug)s”.") % {"number": number, "slug": slug})


def filename(release: Release, name: str) -> str:
    return f"{release.set.slug}-v{release.number}-{name}"
