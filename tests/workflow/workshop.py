"""One set, worked on through the real services. The ledger is told of each step that is taken."""

from collections import Counter
from dataclasses import dataclass, replace

from django.apps import apps
from django.db import connection, transaction

from annotation import (
    assignment,
    bundle,
    dossier,
    drafting,
    importing,
    integrity,
    judging,
    membership,
    pooling,
    releases,
    review,
    sets,
)
from annotation.guide_format import GuideFile, Record
from annotation.models import Query, ReleaseFile, RelevanceSet
from core import accounts, jobs
from core.errors import Refused
from core.models import AuditChain, Job, Language, User
from search import systems
from tests.team import answering
from tests.workflow.ledger import Account, check_release

ANNOTATORS = ("owner", "reviewer", "third", "superuser")
ADMINS = ("admin", "superuser")
LANGUAGES = ("ru", "ky")


@dataclass(frozen=True)
class Page:
    """A query as someone saw it, which may be long ago."""

    query: Query
    file: dossier.Dossier
    digest: str

    def candidate(self, code):
        return next(candidate for candidate in self.file.candidates if candidate.code == code)

    @property
    def verdicts(self):
        first = {candidate.code: candidate.judgment("owner") for candidate in self.file.candidates}
        return {code: judgment.verdict if judgment else "" for code, judgment in first.items()}


def _records():
    watched = [AuditChain, Job, User, User.languages.through]
    for app in ("annotation", "evaluation"):
        watched += apps.get_app_config(app).get_models(include_auto_created=True)
    with connection.cursor() as cursor:
        return [cursor.execute(f"SELECT * FROM {m._meta.db_table} ORDER BY 1").fetchall() for m in watched]


class Workshop:
    def __init__(self, team, quotas, blind=False):
        self.set, self.quotas, self.blind = team.new_set(quotas=quotas, blind=blind), quotas, blind
        self.accounts, self.live, self.owners = {}, {}, {}  # by query; its id by slot; names by slot
        self.reads = dict.fromkeys(ANNOTATORS, LANGUAGES)  # nothing, for those who may not work
        self.outsiders = set()
        self.frozen = {}
        systems.current()  # Whatever asks for them first installs the systems, even a refused step.
        self.tally, self._pages = Counter(), {}

    def attempt(self, step, name, *args, **kwargs):
        """Whether the step was taken. Any exception but a refusal fails the test."""
        before = _records()
        try:
            with jobs.inline():
                self.result = step(User.objects.get(username=name), *args, **kwargs)
        except Refused as refusal:
            self.result = refusal
        refused = isinstance(self.result, Refused)
        assert not refused or _records() == before, f"A refused step changed the store: {self.result}"
        self.tally[step.__name__, "refused" if refused else "taken"] += 1
        return not refused

    def heeding(self, step, name, *args, **kwargs):
        """`attempt`, by a person who reads the step's warnings and goes on."""

        def heeded(actor):
            return answering(step, actor, *args, **kwargs)

        heeded.__name__ = step.__name__
        return self.attempt(heeded, name)

    def look(self, slot):
        """The slot's live query. It is read again only once the set's history has grown."""
        key = (slot.pk, AuditChain.objects.get(name=self.set.chain).length)
        if key not in self._pages:
            query = Query.objects.live().filter(slot=slot).select_related("set", "slot").first()
            self._pages[key] = query and Page(query, file := dossier.read(query), file.digest())
        return self._pages[key]

    def account(self, name, page):
        """Called for each accepted step of an annotator's, so this is where their right to it is checked."""
        assert page.query.language in self.reads.get(name, ()), f"{name} may not work in this language."
        assert name not in self.outsiders
        return self.accounts[page.query.pk]

    def write(self, name, slot, page, wording, lock=True):
        need = drafting.Need(f"Нужно узнать: {wording}", "native_speaker", "situation", "in_force")
        place, revision = (page.query, page.query.revision) if page else (slot, None)
        options = {"revision": revision, "public_only": True, "lock": lock}
        if taken := self.heeding(drafting.save_draft, name, place, wording, need, **options):
            self.written(name, self.result, wording, need.need)
        return taken

    def written(self, name, query, wording, need):
        assert self.owners.setdefault(query.slot.code, name) == name, "The slot is someone else's."
        account = self._open(query)
        account.wording, account.need, account.blind = wording, need, self.blind
        account.give_to(name)
        self.account(name, self.look(query.slot))

    def _open(self, query):
        assert self.live.setdefault(query.slot.code, query.pk) == query.pk, "The slot is filled."
        return self.accounts.setdefault(query.pk, Account("", "", False, ""))

    def load(self, name, slot, wording, codes):
        file = GuideFile([Record(slot.code, slot.language_id, wording, codes)])
        if self.attempt(importing.import_queries, name, self.set.slug, file) and self.result.changed:
            assert name in ADMINS
            account = self._open(self.look(slot).query)
            if owner := self.owners.get(slot.code):
                account.give_to(owner)

    def search(self, name, page, purpose, text, fails=False):
        def search(actor, **answers):
            with transaction.atomic():
                pooling.search(actor, page.query, page.query.revision, purpose, text, **answers)
                if fails:
                    Job.objects.filter(kind="pool", state="queued").update(state="failed", error="Down.")

        return self.heeding(search, name)

    def judge(self, name, page, code, verdict):
        held = page.candidate(code).judgment(
            "owner" if name == self.accounts[page.query.pk].owner else "reviewer"
        )
        seen = {"revision": page.query.revision, "seen": held.revision if held else 0}
        if taken := self.attempt(judging.judge, name, page.candidate(code), judging.Opinion(verdict), **seen):
            account = self.account(name, page)
            if account.word(name, code) != verdict:  # The same again is a repeated request, from any page.
                account.say(name, code, verdict, page.query.need)
        return taken

    def confirm(self, name, page):
        if taken := self.attempt(
            judging.confirm_verdicts, name, page.query, page.query.revision, page.digest
        ):
            for code, verdict in page.verdicts.items():
                self.account(name, page).say(name, code, verdict, page.query.need)
        return taken

    def sign(self, name, page):
        shown = (page.query.revision, page.digest, review.CONFIRMATIONS)
        if taken := self.attempt(review.sign_off, name, page.query, *shown):
            self.signed(name, page)
        return taken

    def signed(self, name, page):
        self.account(name, page).signed = (name, page.query.need, page.verdicts)

    def change_need(self, name, page, text):
        need = replace(drafting.Need.of(page.query), need=text)
        if self.heeding(drafting.change_need, name, page.query, page.query.revision, need):
            self.account(name, page).need = text

    def withdraw(self, name, page):
        if taken := self.heeding(drafting.withdraw, name, page.query, page.query.revision, "Запрос снят."):
            assert self.live.pop(page.query.slot.code) == page.query.pk
        return taken

    def assign(self, name, slot, owner, reviewer):
        people = User.objects.in_bulk(field_name="username")
        was = type(slot).objects.get(pk=slot.pk)
        if self.attempt(assignment.assign, name, slot, people.get(owner), people.get(reviewer)):
            assert name in ADMINS
            self.outsiders -= {owner, reviewer} - {str(was.owner), str(was.reviewer)}
            self.owners.pop(slot.code, None)
            self.owners |= {slot.code: owner} if owner else {}
            if account := self.accounts.get(self.live.get(slot.code)):
                if people.get(reviewer) != was.reviewer:
                    account.dismiss_reviewer()
                if owner:
                    account.give_to(owner)

    def change_person(self, name, whom, languages=LANGUAGES, active=True, annotator=True):
        person = User.objects.get(username=whom)
        person.is_active, person.is_annotator = active, annotator
        if self.attempt(accounts.save_person, name, person, Language.objects.filter(code__in=languages)):
            assert name in ADMINS
            self.reads[whom] = languages if active and annotator else ()

    def change_membership(self, name, whom, member):
        person = User.objects.get(username=whom)
        step, people = (membership.add, [person]) if member else (membership.remove, person)
        if self.attempt(step, name, self.set, people):
            assert name in ADMINS
            self.outsiders = self.outsiders - {whom} if member else self.outsiders | {whom}

    def change_set(self, name, quotas, blind):
        changed = RelevanceSet.objects.get(pk=self.set.pk)
        changed.blind = blind
        if self.attempt(sets.save_set, name, changed, quotas):
            assert name in ADMINS
            self.quotas, self.blind = quotas, blind

    def freeze(self, name, number=None):
        if taken := self.attempt(releases.freeze, name, self.set, number or len(self.frozen) + 1):
            assert name in ADMINS
            self.released(self.result)
        return taken

    def released(self, release):
        assert release.number == len(self.frozen) + 1
        files = {file.name: bytes(file.content) for file in release.files.all()}
        self.frozen[release.number] = files
        live = {slot: self.accounts[pk] for slot, pk in self.live.items()}
        check_release(files[bundle.BUNDLE], live, self.quotas)

    def check_approved(self):
        """What is approved may be released at any moment, so it must be agreed on already."""
        for query in self.set.queries.filter(state="approved").select_related("slot"):
            self.accounts[query.pk].check(self.look(query.slot).verdicts)

    def check_history(self):
        assert not list(integrity.faults(list(AuditChain.objects.all())))
        stored = {number: {} for number in self.frozen}
        files = ReleaseFile.objects.filter(release__set=self.set)
        for number, name, content in files.values_list("release__number", "name", "content"):
            stored[number][name] = bytes(content)
        assert stored == self.frozen, "A release has changed."
