"""From a URL to the set or release that it names."""

from django.utils.translation import gettext as _
from rest_framework.exceptions import NotFound

from annotation.models import Release, RelevanceSet

SET = "sets/<slug:slug>/"
RELEASE = f"{SET}releases/<int:number>/"


def find_set(slug: str) -> RelevanceSet:
    """Whatever the API shows of a set, it reaches through here."""
    if found := RelevanceSet.objects.filter(slug=slug).first():
        return found
    raise NotFound(_("There is no set “%(slug)s”.") % {"slug": slug})


def find_release(slug: str, number: int) -> Release:
    if release := find_set(slug).releases.select_related("baseline_job").filter(number=number).first():
        return release
    raise NotFound(_("There is no release v%(number)d of “%(slug)s”.") % {"number": number, "slug": slug})


def filename(release: Release, name: str) -> str:
    return f"{release.set.slug}-v{release.number}-{name}"
