"""The steps that a sample query's owner and reviewer take, each through the service that a page calls."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from annotation import disputes, dossier, drafting, judging, pooling, review
from annotation.judging import Opinion
from annotation.models import Candidate, Judgment, Query, Search, Slot
from annotation.screening import Unanswered
from core import jobs
from core.errors import Refused
from core.models import Job, User
from search import reading
from search.models import Document, Fragment

Reason, Role, Verdict = Judgment.Reason, Judgment.Role, Judgment.Verdict

# Model-written, like the rest of the sample.
REMARKS = {
    "ru": {
        "contest": "По-моему, акт о близкой теме и на сам вопрос не отвечает.",
        "defend": "Ответ есть в статье {article}. Посмотрите её, пожалуйста, ещё раз.",
        "point_out": "Этот акт тоже отвечает на вопрос: см. статью {article}.",
        "accept": "Да, статья {article} отвечает на вопрос. Меняю оценку.",
        "withdraw": "Потребность описана слишком широко. Запрос будет введён заново.",
    },
    "ky": {
        "contest": "Менимче, бул акт жакын тема жөнүндө, суроонун өзүнө жооп бербейт.",
        "defend": "Жооп {article}-беренеде бар. Дагы бир жолу карап көрүңүзчү.",
        "point_out": "Бул акт да суроого жооп берет: {article}-беренени караңыз.",
        "accept": "Ооба, {article}-берене суроого жооп берет. Баамды өзгөртөм.",
        "withdraw": "Муктаждык өтө кеңири жазылган. Суроо кайра киргизилет.",
    },
}


def run_jobs() -> None:
    """A job starts when its transaction commits, which for the demo's one transaction is too late."""
    for job in Job.objects.filter(state=Job.State.QUEUED).order_by("pk"):
        jobs.run(job.pk)
        job.refresh_from_db()
        if job.failed:
            raise Refused("The sample could not be loaded.", job.error)


@dataclass
class Script:
    """Any disagreement is about the sample's last relevant act."""

    slot: Slot
    sample: Mapping[str, Any]
    owner: User
    reviewer: User

    def __post_init__(self) -> None:
        self.cited = {label["code"]: self._article(**label) for label in self.sample["relevant"]}
        self.argued = self.sample["relevant"][-1]["code"]

    @property
    def query(self) -> Query:
        return Query.objects.live().select_related("set", "slot").get(slot=self.slot)

    def draft(self, lock: bool = False) -> None:
        sample = self.sample
        need = drafting.Need(sample["need"], Query.Origin.SAMPLE, sample["kind"], sample["law"])
        save = partial(drafting.save_draft, self.owner, self.slot, sample["wording"], need)
        _answering(partial(save, public_only=True, lock=lock))

    def lock(self) -> None:
        self.draft(lock=True)
        run_jobs()

    def judge(self, overlooked: Collection[str] = ()) -> None:
        """The search protocol, with a verdict on all that it finds."""
        query, relevant = self.query, self.cited.keys() - overlooked
        self._search(Search.Purpose.SHORT, self.sample["short"])
        self._search(Search.Purpose.LEGAL, self.sample["legal"])
        for code in self.cited:
            pooling.add_document(self.owner, query, query.revision, code)
        pooling.confirm_official_check(self.owner, query, query.revision)
        self._judge_pool(relevant)
        terms = reading.key_terms([self.cited[code] for code in sorted(relevant)], exclude=query.wording)
        self._search(Search.Purpose.KEY_TERMS, " ".join(terms[:4]))
        self._judge_pool(relevant)

    def overlook(self) -> None:
        self.judge(overlooked=[self.argued])

    def submit(self) -> None:
        query = self.query
        judging.submit(self.owner, query, query.revision)

    def contest(self) -> None:
        self._argue(self.reviewer, "contest", Opinion(Verdict.NOT_RELEVANT, Reason.NEARBY))

    def defend(self) -> None:
        self._argue(self.owner, "defend", self._relevant(self.argued))

    def point_out(self) -> None:
        self._argue(self.reviewer, "point_out", self._relevant(self.argued))

    def accept(self) -> None:
        self._argue(self.owner, "accept", self._relevant(self.argued))

    def agree(self) -> None:
        for candidate in self.query.candidates.filter(code__in=self.cited):
            self._give(self.reviewer, candidate, self._relevant(candidate.code))

    def sign(self) -> None:
        query = self.query
        shown = dossier.read(query).digest()
        review.sign_off(self.reviewer, query, query.revision, shown, review.CONFIRMATIONS)

    def withdraw(self) -> None:
        query = self.query
        drafting.withdraw(self.owner, query, query.revision, REMARKS[query.language]["withdraw"])

    def _article(self, code: str, article: str) -> Fragment:
        """In the query's language, if the act has it."""
        latest = Fragment.objects.filter(edition__document__code=code, edition__is_latest=True)
        fragments = latest.filter(article=article).select_related("edition")
        return max(fragments, key=lambda fragment: fragment.edition.language == self.slot.language_id)

    def _relevant(self, code: str) -> Opinion:
        return Opinion(Verdict.RELEVANT, evidence_id=self.cited[code].pk)

    def _search(self, purpose: str, text: str) -> None:
        query = self.query
        _answering(partial(pooling.search, self.owner, query, query.revision, purpose, text))
        run_jobs()

    def _judge_pool(self, relevant: Collection[str]) -> None:
        """The sample labels only relevant acts, so the reason for any other is chosen by its status."""
        query = self.query
        unjudged = list(query.candidates.filter(judgments=None).prefetch_related("judgments"))
        documents = Document.objects.in_bulk([candidate.code for candidate in unjudged], field_name="code")
        for candidate in unjudged:
            status = Query.Law.IN_FORCE if documents[candidate.code].in_force else Query.Law.REPEALED
            reason = Reason.WORDS if query.law in (status, Query.Law.EITHER) else Reason.EDITION
            rejection = Opinion(Verdict.NOT_RELEVANT, reason)
            self._give(
                self.owner,
                candidate,
                self._relevant(candidate.code) if candidate.code in relevant else rejection,
            )

    def _argue(self, person: User, remark: str, opinion: Opinion) -> None:
        candidate = self.query.candidates.get(code=self.argued)
        text = REMARKS[self.slot.language_id][remark].format(article=self.cited[self.argued].article)
        self._give(person, candidate, opinion)
        disputes.comment(person, candidate, text)

    def _give(self, person: User, candidate: Candidate, opinion: Opinion) -> None:
        held = candidate.judgment(Role.OWNER if person == self.owner else Role.REVIEWER)
        seen = held.revision if held else 0
        judging.judge(person, candidate, opinion, revision=candidate.query.revision, seen=seen)


def _answering(step: Callable[..., object]) -> None:
    try:
        step()
    except Unanswered as warned:
        step(answered=[doubt.key for doubt in warned.doubts])
