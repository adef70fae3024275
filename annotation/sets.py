"""Sets, their quotas and the slots that follow from them."""

from collections.abc import Iterable, Mapping

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import guide_format, membership, screening
from annotation.models import Query, RelevanceSet, Slot
from annotation.models.sets import MAX_QUOTA
from core import audit
from core.accounts import require_admin
from core.canonical import digest
from core.errors import Conflict, Refused
from core.models import Language, User


@transaction.atomic
def save_set(
    actor: User | None,
    relevance_set: RelevanceSet,
    quotas: Mapping[str, int],
    shown: str = "",
    members: Iterable[User] | None = None,
) -> RelevanceSet:
    """Create or change a set. A language left out of `quotas` gets none.

    `shown` is the `fingerprint` of the settings that the person saw. `members` are those of a new set: by
    default, everyone who is active now.
    """
    require_admin(actor)
    try:
        relevance_set.clean_fields()
    except ValidationError as error:
        raise Refused(*error.messages) from error
    audit.lock(relevance_set.chain)
    stored = RelevanceSet.objects.filter(slug=relevance_set.slug).first()
    if stored and stored.pk != relevance_set.pk:
        raise Refused(_("A set with this short name exists already."))
    if relevance_set.pk and not stored:
        raise Refused(_("The short name of a set never changes."))
    if stored and shown not in ("", fingerprint(stored)):
        raise Conflict(
            _("Someone changed these settings after you opened this page. Saving again replaces theirs.")
        )
    names = f"{relevance_set.slug} | {relevance_set.title}"
    if problems := screening.problems(names) + quota_problems(stored, quotas):
        raise Refused(*problems)
    before = _describe(stored) if stored else None
    relevance_set.save()
    for language, size in {**dict.fromkeys(quotas_of(relevance_set), 0), **quotas}.items():
        _resize(relevance_set, language, size)
    if (after := _describe(relevance_set)) != before:
        action = "set.changed" if stored else "set.created"
        audit.record(relevance_set.chain, actor, action, relevance_set.chain, before=before, after=after)
    if not stored:
        everyone = User.objects.filter(is_active=True)
        membership.add(actor, relevance_set, everyone if members is None else members)
    return relevance_set


def fingerprint(relevance_set: RelevanceSet) -> str:
    return digest(_describe(relevance_set))


def quotas_of(relevance_set: RelevanceSet) -> dict[str, int]:
    return {quota.language_id: quota.size for quota in relevance_set.quotas.all() if quota.size}


def quota_problems(stored: RelevanceSet | None, quotas: Mapping[str, int]) -> list[str]:
    known = set(Language.objects.values_list("code", flat=True))
    problems = [
        _("The language “%(code)s” is unknown. An admin can add it.") % {"code": code}
        for code in quotas
        if code not in known
    ]
    if not any(quotas.values()) or not all(0 <= size <= MAX_QUOTA for size in quotas.values()):
        problems.append(_("A set needs from 1 to %(limit)d queries in a language.") % {"limit": MAX_QUOTA})
    if stored:
        problems += [
            _("%(slot)s is past the new quota and holds a query. Withdraw it first.") % {"slot": query.slot}
            for query in Query.objects.live().filter(set=stored).select_related("slot")
            if query.slot.number > quotas.get(query.language, 0)
        ]
    return problems


def template(relevance_set: RelevanceSet) -> bytes:
    """The guide's file with every slot and nothing filled in."""
    slots = relevance_set.slots.filter(retired=False)
    records = [guide_format.Record(slot.code, slot.language_id, "", []) for slot in slots]
    return guide_format.write(records, relevance_set.envelope)


def _resize(relevance_set: RelevanceSet, language: str, size: int) -> None:
    relevance_set.quotas.update_or_create(language_id=language, defaults={"size": size})
    slots = relevance_set.slots.filter(language=language)
    numbers = range(slots.count() + 1, size + 1)
    Slot.objects.bulk_create(Slot(set=relevance_set, language_id=language, number=n) for n in numbers)
    slots.filter(number__gt=size, retired=False).update(retired=True)
    slots.filter(number__lte=size, retired=True).update(retired=False)


def _describe(relevance_set: RelevanceSet) -> dict[str, object]:
    fields = {name: getattr(relevance_set, name) for name in ("title", "pool_depth", "blind", "envelope")}
    return {**fields, "quotas": quotas_of(relevance_set)}
