"""A stored release, as the exports take it."""

from annotation import bundle
from annotation.exchange.released import Released
from annotation.models import Release


def released(release: Release) -> Released:
    return Released(release.read_json(bundle.MANIFEST), release.read_json(bundle.EVIDENCE))
