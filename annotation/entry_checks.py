"""Checks on a query's wording and need as they are entered."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from annotation import meanings, screening, twins
from annotation.guide_format import wording_key
from annotation.models import Query, Slot
from annotation.models.queries import MAX_WORDING
from annotation.screening import Doubt
from core.canonical import sha256
from core.errors import Refused
from core.models import Language
from search import language as languages


@dataclass
class Findings:
    wording: list[str] = field(default_factory=list)
    need: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    def enforce(self, answered: Collection[str]) -> None:
        if self.wording or self.need:
            raise Refused(*dict.fromkeys(self.wording + self.need))
        screening.require_answers(self.doubts, answered)


def check(slot: Slot, wording: str, need: str, likeness: twins.Likeness) -> Findings:
    """Check texts meant for a slot. `likeness` is `twins.measure` of them."""
    findings = Findings(wording=wording_problems(slot, wording), need=screening.problems(need))
    if not (findings.wording or findings.need):
        findings.doubts = [
            *screening.doubts(f"{wording} | {need}"),
            *_wrong_language(slot, wording),
            *_close_needs(slot, wording, need, likeness),
        ]
    return findings


def late_doubts(query: Query) -> list[Doubt]:
    """What only a model could tell, after the wording was saved, and nobody has answered yet."""
    close = Query.objects.live().filter(pk__in=meanings.close_to(query.slot, query.wording))
    doubts = map(_close_need, close.select_related("slot").order_by("pk"))
    return [doubt for doubt in doubts if doubt.key not in query.answered_warnings]


def wording_problems(slot: Slot, wording: str) -> list[str]:
    if problems := screening.problems(wording, MAX_WORDING):
        return problems
    if not any(character.isalnum() for character in wording):
        return [_("The wording is empty.")]
    others = Query.objects.live().filter(set=slot.set_id).exclude(slot=slot)
    if same := others.filter(wording_key=wording_key(wording)).first():
        return [_("The query in %(slot)s has the same wording.") % {"slot": same.slot}]
    return []


def _wrong_language(slot: Slot, wording: str) -> Iterator[Doubt]:
    known = {language.code: language for language in Language.objects.all()}
    detected = languages.detect(wording, sorted(known))
    if detected and detected != slot.language_id:
        yield Doubt(
            f"language:{sha256(wording)[:8]}",
            _("The wording looks like %(detected)s, but this slot's language is %(expected)s.")
            % {"detected": known[detected], "expected": known[slot.language_id]},
            _("The language is right"),
        )


def _close_needs(slot: Slot, wording: str, need: str, likeness: twins.Likeness) -> Iterator[Doubt]:
    return map(_close_need, twins.find(slot, wording, need, likeness))


def _close_need(other: Query) -> Doubt:
    return Doubt(
        f"close:{other.pk}",
        _("This may be the same need as %(slot)s: “%(wording)s”.")
        % {"slot": other.slot, "wording": other.wording},
        _("It is a different need"),
    )
