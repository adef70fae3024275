"""Random work on one set, by right and wrong people, from fresh and stale pages."""

import os
import sys
from collections import Counter, defaultdict
from random import Random

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from annotation import disputes, judging, pooling, review
from annotation.models import Retrieval
from evaluation import holes, runs
from evaluation.models import Run
from tests.store import reset
from tests.team import Team, small_corpus
from tests.workflow import routine
from tests.workflow.workshop import ANNOTATORS, LANGUAGES, Workshop

SEQUENCES = int(os.environ.get("TARAZA_TEST_SEQUENCES", 6))
SEED = int(os.environ.get("TARAZA_TEST_SEED", 1))
EVERYONE = [*ANNOTATORS, "admin", "engineer"]
CODES = ["101", "9-1", "102", "103", "007", "008", "a.pdf", "900"]  # an alias, and an act outside the corpus


def step(*usual, on_page=True):
    """A rule that runs as one of the usual people or as anyone, and is followed by some routine work.

    Its choices come from one seeded generator. Hypothesis's own would favour the first of everything, which
    in so few sequences would leave most states unvisited.
    """

    def decorate(method):
        def run(self, throw):
            self.throws += 1  # Or the small numbers that Hypothesis repeats would repeat the same choices.
            self.dice = dice = Random(f"{throw} {self.throws}")
            self.pick = dice.choice
            self.slot = self.pick(list(self.shop.set.slots.all()))
            if page := self.shop.look(self.slot):
                self.pages[self.slot.pk].append(page)
            seen = self.pages[self.slot.pk]
            roles = {"owner": self.slot.owner, "reviewer": self.slot.reviewer}
            name = self.pick(usual)
            name = self.pick(EVERYONE) if dice.random() < 0.25 else str(roles.get(name) or name)
            if (
                page and page.query.state == "approved" and dice.random() < 0.5
            ):  # Most steps need an open one.
                self.shop.heeding(review.reopen, "admin", page.query, page.query.revision, "Нужно проверить.")
                self.go_on(self.slot, self.pick([0, 1]))
                seen.append(self.shop.look(self.slot))
            if on_page and seen:
                method(self, name, self.pick(seen[-4:]) if dice.random() < 0.3 else seen[-1])
            elif not on_page:
                method(self, name)
            self.shop.check_approved()
            self.go_on(self.slot, self.pick([0, 0, 0, 1, 1, 2, 4, 12]))

        run.__name__ = method.__name__
        return rule(throw=st.integers(0, 2**32))(run)

    return decorate


class Workflow(RuleBasedStateMachine):
    tally, releases = Counter(), Counter()  # over all sequences
    throws = 0

    @initialize(blind=st.booleans(), ky=st.integers(0, 1), head_start=st.sampled_from([30, 8, 0]))
    def start(self, blind, ky, head_start):
        reset()
        team = Team.hire()
        small_corpus()
        self.shop, self.pages = Workshop(team, {"ru": 1, "ky": ky}, blind), defaultdict(list)
        for slot in self.shop.set.slots.all():
            self.go_on(slot, head_start)
        self.shop.freeze("admin")

    def go_on(self, slot, steps):
        for _step in range(steps):
            if page := self.shop.look(slot):
                self.pages[slot.pk].append(page)
            if not routine.next_step(self.shop, slot):
                break

    @invariant()
    def only_what_two_people_agree_on_is_approved(self):
        self.shop.check_approved()

    def teardown(self):
        if not hasattr(self, "shop") or sys.exception():
            return
        self.shop.check_history()
        routine.finish(self.shop)
        self.tally.update(self.shop.tally)
        self.releases.update(list(self.shop.frozen))

    @step("owner", on_page=False)
    def write(self, name):
        page = self.pick([None, *self.pages[self.slot.pk][-2:]])
        wording = self.pick(routine.WORDINGS[self.slot.language_id])
        self.shop.write(name, self.slot, page, wording, lock=self.pick([True, False]))

    @step("admin", on_page=False)
    def import_labels(self, name):
        page = self.shop.look(self.slot)
        if page and page.query.locked_at and self.pick([True, False]):
            self.shop.withdraw("admin", page)
        wording = self.pick(routine.WORDINGS[self.slot.language_id])
        self.shop.load(name, self.slot, wording, self.dice.sample(CODES, 2))

    @step("owner")
    def search(self, name, page):
        text = self.pick(["срок", "төлөм", "вода", *routine.WORDINGS["ru"]])
        self.shop.search(name, page, self.pick(pooling.VARIANTS), text, fails=self.pick([True, False]))
        for failed in Retrieval.objects.filter(hits__isnull=True, waived_by=None):
            self.shop.heeding(pooling.waive, self.pick(["admin", name]), failed, "Система недоступна.")

    @step("owner", "reviewer")
    def add_document(self, name, page):
        self.shop.attempt(pooling.add_document, name, page.query, page.query.revision, self.pick(CODES))

    @step("owner")
    def judge(self, name, page):
        if page.verdicts:
            verdict = self.pick(["relevant", "not_relevant"] * 2 + ["unsure", ""])
            self.shop.judge(name, page, self.pick(sorted(page.verdicts)), verdict)

    @step("reviewer")
    def contest(self, name, page):
        if page.verdicts:
            code = self.pick(sorted(page.verdicts))
            self.shop.judge(name, page, code, self.pick(["relevant", "not_relevant"] * 2 + ["unsure", ""]))
            self.shop.heeding(disputes.comment, name, page.candidate(code), "Прочтите ещё раз.")

    @step("owner")
    def confirm_and_submit(self, name, page):
        if self.pick([True, False]):
            self.shop.confirm(name, page)
        self.shop.attempt(judging.submit, name, page.query, page.query.revision)

    @step("reviewer")
    def sign(self, name, page):
        if not self.shop.sign(name, page):
            self.shop.attempt(review.reveal, name, page.query, page.query.revision)

    @step("owner", "reviewer", "admin")
    def reopen_or_send_back(self, name, page):
        service = review.reopen if page.query.state == "approved" else review.send_back
        self.shop.heeding(service, name, page.query, page.query.revision, "Нужно исправить.")

    @step("owner")
    def change_need(self, name, page):
        self.shop.change_need(name, page, self.pick(["Нужна норма закона.", "Нужен порядок расчёта."]))

    @step("owner", "admin")
    def withdraw(self, name, page):
        self.shop.withdraw(name, page)

    @step("admin", on_page=False)
    def reassign(self, name):
        people = [person and str(person) for person in (self.slot.owner, self.slot.reviewer)]
        for place in self.pick([[0], [0], [1], [1], [0, 1]]):
            spare = [other for other in ANNOTATORS if other not in people]
            people[place] = self.pick([*spare * 3, *people, None])
        self.shop.assign(name, self.slot, *people)

    @step("admin", on_page=False)
    def change_person(self, name):
        whom = self.pick(ANNOTATORS)
        change = self.pick([{"active": False}, {"annotator": False}, {"languages": [self.pick(LANGUAGES)]}])
        if self.pick([True, False, False]):
            self.shop.change_membership(name, whom, False)
        else:
            self.shop.change_person(name, whom, **change)
        self.go_on(self.slot, 2)
        if self.dice.random() < 0.8:
            self.shop.change_person("admin", whom)
            self.shop.change_membership("admin", whom, True)

    @step("admin", on_page=False)
    def change_set(self, name):
        quotas = {"ru": self.pick([0, 1, 1, 2]), "ky": self.pick([0, 1])}
        self.shop.change_set(name, quotas, blind=self.pick([True, False]))

    @step("engineer", on_page=False)
    def send_holes(self, name):
        if release := self.shop.set.releases.last():
            rankings = {"ru-01": self.dice.sample(CODES, 2), "ky-01": self.dice.sample(CODES, 2)}
            slots = {record["id"] for record in release.read_json("evidence.json")}
            self.shop.attempt(
                runs.upload, name, release, "theirs", {k: rankings[k] for k in slots & {*rankings}}
            )
            self.shop.attempt(holes.send, name, Run.objects.last())

    @step("admin", on_page=False)
    def freeze(self, name):
        if self.pick([True, False]):
            for slot in self.shop.set.slots.filter(retired=False):
                self.go_on(slot, 30)
        self.shop.freeze(name, max(1, len(self.shop.frozen) + self.pick([1, 1, 1, 0, 2])))
        self.shop.check_history()


def test_no_sequence_of_steps_releases_a_label_that_two_people_did_not_agree_on(store):
    options = settings(
        max_examples=SEQUENCES,
        stateful_step_count=40,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # Shrinking would replay hundreds of sequences on a real store.
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(SEED)(Workflow), settings=options)
    print(Workflow.releases, sorted(Workflow.tally.items()), sep="\n")
    assert Workflow.releases[1] >= SEQUENCES
    assert Workflow.releases[2]
    assert all(
        Workflow.tally[name, end] for name in ("judge", "sign_off", "freeze") for end in ("taken", "refused")
    )


def test_work_that_changes_hands_or_need_is_agreed_on_again_before_the_next_release(team):
    """The rarest turns of the random test, taken for certain."""
    shop = Workshop(team, {"ru": 1})
    slot = shop.set.slots.get()
    for turn in (
        lambda: shop.assign("admin", slot, "third", "reviewer"),
        lambda: shop.assign("admin", slot, "third", "superuser"),
        lambda: shop.change_need("third", shop.look(slot), "Нужен порядок расчёта."),
    ):
        query = routine.advance(shop, slot).query
        assert shop.heeding(review.reopen, "admin", query, query.revision, "Нужно проверить.")
        turn()
        routine.advance(shop, slot)
        shop.check_approved()
    routine.finish(shop)
    assert len(shop.accounts[query.pk].owners) == 2
