"""A fixed cast, a small invented corpus, and the workflow's steps as one-liners over the real services."""

from dataclasses import dataclass

from annotation import disputes, dossier, drafting, judging, pooling, releases, review, sets
from annotation.judging import Opinion
from annotation.models import Query, RelevanceSet
from annotation.screening import Unanswered
from core import accounts
from core.models import Language, User
from tests.search.corpora import act, load
from tests.store import settle

PASSWORD = "correct horse battery"
WORDINGS = {"ru": "срок ежегодного отпуска", "ky": "жайыт үчүн төлөм канча"}
ANSWERS = {"ru": "101", "ky": "007"}


def person(username, languages=("ru", "ky"), **roles):
    user = User(username=username, **roles)
    user.set_password(PASSWORD)
    return accounts.save_person(None, user, Language.objects.filter(code__in=languages))


def small_corpus():
    load(
        [
            act(
                "101",
                "Статья 1. Ежегодный отпуск\nСрок отпуска составляет 28 дней.",
                aliases=["9-1"],
                status="Действует",
            ),
            act("102", "Статья 1. Отпуск товаров\nСрок отпуска товаров со склада.", status="Утратил силу"),
            act("103", "Статья 1. Лицензия\nСрок лицензии на такси составляет год."),
            act("a.pdf", "Статья 1. Вода\nПоливная вода подаётся по графику."),
            act(
                "007", "1-берене. Жайыт төлөмү\nЖайыт үчүн төлөм жыл сайын алынат.", "ky", status="Действует"
            ),
            act("008", "1-берене. Суу төлөмү\nСуу үчүн төлөм ай сайын алынат.", "ky"),
        ]
    )


def answering(step, *args, **kwargs):
    """Do a step as a person who reads its warnings and goes on."""
    try:
        return step(*args, **kwargs)
    except Unanswered as warned:
        return step(*args, **kwargs, answered=[doubt.key for doubt in warned.doubts])


def fresh(query):
    return Query.objects.select_related("set", "slot").get(pk=query.pk)


@dataclass
class Team:
    """Steps take any copy of a query, act on its latest revision, and return it fresh."""

    admin: User
    owner: User
    reviewer: User
    third: User
    engineer: User
    superuser: User

    @classmethod
    def hire(cls):
        return cls(
            admin=person("admin", is_admin=True),
            owner=person("owner", is_annotator=True),
            reviewer=person("reviewer", is_annotator=True),
            third=person("third", is_annotator=True),
            engineer=person("engineer", is_engineer=True),
            superuser=User.objects.create_superuser("superuser", PASSWORD),
        )

    def new_set(self, slug="laws", quotas=None, **fields):
        made = RelevanceSet(slug=slug, title=slug.title(), **fields)
        return sets.save_set(self.admin, made, quotas or {"ru": 1, "ky": 1})

    def draft(self, slot, wording=None, by=None, lock=False):
        wording = wording or WORDINGS[slot.language_id]
        need = drafting.Need(f"Нужно узнать: {wording}", "native_speaker", "situation", "in_force")
        return fresh(
            answering(drafting.save_draft, by or self.owner, slot, wording, need, public_only=True, lock=lock)
        )

    def lock(self, slot, wording=None, by=None):
        query = self.draft(slot, wording, by, lock=True)
        settle()
        return query

    def judge(self, by, query, code, verdict, **grounds):
        query = fresh(query)
        candidate = query.candidates.get(code=code)
        held = candidate.judgment("owner" if by == query.slot.owner else "reviewer")
        seen = held.revision if held else 0
        judging.judge(by, candidate, Opinion(verdict, **grounds), revision=query.revision, seen=seen)
        return fresh(query)

    def judge_all(self, by, query, relevant):
        for code in list(query.candidates.values_list("code", flat=True)):
            self.judge(by, query, code, "relevant" if code in relevant else "not_relevant")
        return fresh(query)

    def complete(self, query, relevant=None):
        """The owner does the protocol and judges everything, but does not submit."""
        query = fresh(query)
        owner, relevant = query.slot.owner, relevant or [ANSWERS[query.language]]
        for code in relevant:
            pooling.add_document(owner, query, query.revision, code)
        self.judge_all(owner, query, relevant)
        for purpose in pooling.VARIANTS:
            answering(pooling.search, owner, query, query.revision, purpose, query.wording.split()[0])
        pooling.confirm_official_check(owner, query, query.revision)
        settle()
        return self.judge_all(owner, query, relevant)

    def submit(self, query, relevant=None):
        query = self.complete(query, relevant)
        judging.submit(query.slot.owner, query, query.revision)
        return fresh(query)

    def agree(self, query, by=None):
        """The reviewer gives the owner's verdict wherever one is needed."""
        by = by or self.reviewer
        for candidate in dossier.read(fresh(query)).unreviewed:
            self.judge(by, query, candidate.code, candidate.first)
        if (query := fresh(query)).in_blind_pass:
            review.reveal(by, query, query.revision)
        return fresh(query)

    def sign(self, query, by=None):
        query = fresh(query)
        shown = dossier.read(query).digest()
        review.sign_off(by or self.reviewer, query, query.revision, shown, review.CONFIRMATIONS)
        return fresh(query)

    def approve(self, slot, wording=None, relevant=None):
        return self.sign(self.agree(self.submit(self.lock(slot, wording), relevant)))

    def dispute(self, query, code):
        query = self.judge(self.reviewer, query, code, "not_relevant")
        disputes.comment(self.reviewer, query.candidates.get(code=code), "Акт не отвечает на вопрос.")
        return query

    def freeze(self, relevance_set):
        release = releases.freeze(self.admin, relevance_set, releases.next_number(relevance_set))
        settle()
        return release
