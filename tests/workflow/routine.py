"""The least that the product asks of the right people next. What it forgets to ask, the ledger will miss."""

from annotation import judging, policy, pooling, review
from annotation.models import Query
from tests.team import ANSWERS
from tests.workflow.workshop import ANNOTATORS

WORDINGS = {
    "ru": ["срок ежегодного отпуска", "отпуск товаров со склада", "лицензия на такси", "поливная вода"],
    "ky": ["жайыт үчүн төлөм канча", "суу үчүн төлөм", "жайыт төлөмү качан алынат", "суу ай сайын"],
}


def next_step(shop, slot):
    """Whether there was one, and it was taken."""
    slot.refresh_from_db()
    page = shop.look(slot)
    owner = str(slot.owner or next(name for name in ANNOTATORS if name != str(slot.reviewer)))
    if not page:
        used = Query.objects.live().filter(set=shop.set).values_list("wording", flat=True)
        return shop.write(owner, slot, None, next(w for w in WORDINGS[slot.language_id] if w not in used))
    if page.query.state == "draft":
        return shop.write(owner, slot, page, page.query.wording)
    if page.query.state == "judging":
        return _judging(shop, owner, page)
    return page.query.under_review and _reviewing(shop, owner, page)


def _judging(shop, owner, page):
    query, file, answer = page.query, page.file, ANSWERS[page.query.language]
    if failed := [retrieval for retrieval in file.retrievals if retrieval.outstanding]:
        return shop.attempt(pooling.retry, owner, failed[0])
    if file.unconfirmed:
        return shop.confirm(owner, page)
    if answer not in page.verdicts:
        return shop.attempt(pooling.add_document, owner, query, query.revision, answer)
    if code := _first(file.undecided) or (not file.relevant and answer):
        return shop.judge(owner, page, code, "relevant" if code == answer else "not_relevant")
    if file.missing_variants:
        return shop.search(owner, page, file.missing_variants[0], query.wording.split()[0])
    step = judging.submit if query.official_checked else pooling.confirm_official_check
    return shop.attempt(step, owner, query, query.revision)


def _reviewing(shop, owner, page):
    query, file = page.query, page.file
    if not (reviewer := query.slot.reviewer or policy.possible_reviewers(query).first()):
        return shop.withdraw(owner, page)
    if code := _first(file.undecided) or (not file.relevant and ANSWERS[query.language]):
        return shop.judge(owner, page, code, "relevant")
    if code := _first(file.unreviewed if query.in_blind_pass else file.unreviewed + file.disputed):
        return shop.judge(str(reviewer), page, code, page.verdicts[code])
    if query.in_blind_pass:
        return shop.attempt(review.reveal, str(reviewer), query, query.revision)
    return shop.sign(str(reviewer), page)


def _first(candidates):
    """By code, since the pool's own order differs from set to set."""
    return min((candidate.code for candidate in candidates), default=None)


def advance(shop, slot, until="approved"):
    """Fails if the right people cannot get there, so no sequence may leave a query stuck."""
    for _step in range(80):
        if (page := shop.look(slot)) and page.query.state == until:
            return page
        assert next_step(shop, slot), shop.result
    raise AssertionError(f"{slot} goes round in circles.")


def finish(shop):
    """Let everyone work again, approve every slot, and freeze unless nothing has changed."""
    for name in ANNOTATORS:
        shop.change_person("admin", name)
        shop.change_membership("admin", name, True)
    for slot in shop.set.slots.filter(retired=False):
        advance(shop, slot)
    assert shop.freeze("admin") or "same as in release" in str(shop.result), shop.result
    shop.check_history()
