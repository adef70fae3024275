"""The steps on a query's page. Each form reads its fields and calls one service."""

from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation import disputes, drafting, judging, pooling, review
from annotation.forms.base import ScreenedForm, long_text
from annotation.forms.queries import NeedForm
from annotation.models import Candidate, Judgment, Query, Retrieval, Search
from annotation.models.queries import MAX_WORDING
from core.models import User


class Step(ScreenedForm):
    title: Any  # on its button
    done: Any = ""  # told to the person afterwards
    revision = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, actor: User, query: Query, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.actor, self.query = actor, query

    def run(self, **values: Any) -> None:
        raise NotImplementedError

    def next_url(self) -> str:
        return self.query.get_absolute_url()

    @property
    def has_text(self) -> bool:
        """Whether a refusal must show the form again, so that nothing typed is lost."""
        return any(isinstance(field.field, forms.CharField) for field in self.visible_fields())

    def candidate(self, pk: int) -> Candidate:
        return get_object_or_404(self.query.candidates, pk=pk)


class ChangeNeed(Step, NeedForm):
    title = _("Change the need")

    def run(self, **values: Any) -> None:
        drafting.change_need(self.actor, self.query, values["revision"], self.stated_need, self.answered)


class Withdraw(Step):
    title = _("Withdraw the query")
    done = _("The query is withdrawn, and its slot is open again.")
    text = long_text(_("Reason"))

    def run(self, **values: Any) -> None:
        drafting.withdraw(self.actor, self.query, values["revision"], values["text"], self.answered)

    def next_url(self) -> str:
        return self.query.slot.get_absolute_url()


class RunSearch(Step):
    title = _("Search")
    purpose = forms.ChoiceField(choices=Search.Purpose.choices, widget=forms.HiddenInput)
    text = forms.CharField(label=_("Text to search for"), max_length=MAX_WORDING)

    def run(self, **values: Any) -> None:
        pooling.search(
            self.actor, self.query, values["revision"], values["purpose"], values["text"], self.answered
        )


class ConfirmOfficialCheck(Step):
    title = _("I have checked")

    def run(self, **values: Any) -> None:
        pooling.confirm_official_check(self.actor, self.query, values["revision"])


class AddDocument(Step):
    title = _("Add")
    code = forms.CharField(label=_("Code of an act, or its link in ЦБД"), max_length=500)

    def run(self, **values: Any) -> None:
        self.added = pooling.add_document(self.actor, self.query, values["revision"], values["code"])

    def next_url(self) -> str:
        return f"{reverse('workbench', args=[self.query.pk])}?candidate={self.added.pk}"


class FailedSearchStep(Step):
    retrieval = forms.IntegerField(widget=forms.HiddenInput)

    def failed(self, pk: int) -> Retrieval:
        return get_object_or_404(Retrieval, pk=pk, search__query=self.query)


class RetrySearch(FailedSearchStep):
    title = _("Retry")

    def run(self, **values: Any) -> None:
        pooling.retry(self.actor, self.failed(values["retrieval"]))


class WaiveSearch(FailedSearchStep):
    title = _("Waive this search")
    text = long_text(_("Reason"))

    def run(self, **values: Any) -> None:
        pooling.waive(self.actor, self.failed(values["retrieval"]), values["text"], self.answered)


class GiveVerdict(Step):
    """From a dispute's thread. The workbench sends its verdicts as JSON."""

    title = _("Change my verdict")
    candidate_id = forms.IntegerField(widget=forms.HiddenInput)
    seen = forms.IntegerField(widget=forms.HiddenInput)
    verdict = forms.ChoiceField(choices=Judgment.Verdict.choices, widget=forms.HiddenInput)

    def run(self, **values: Any) -> None:
        candidate, opinion = self.candidate(values["candidate_id"]), judging.Opinion(values["verdict"])
        judging.judge(self.actor, candidate, opinion, revision=values["revision"], seen=values["seen"])


class AddComment(Step):
    title = _("Send")
    candidate_id = forms.IntegerField(widget=forms.HiddenInput)
    text = long_text(_("Message"))

    def run(self, **values: Any) -> None:
        disputes.comment(self.actor, self.candidate(values["candidate_id"]), values["text"], self.answered)


class ConfirmVerdicts(Step):
    title = _("Confirm these verdicts")
    shown = forms.CharField(widget=forms.HiddenInput)

    def run(self, **values: Any) -> None:
        judging.confirm_verdicts(self.actor, self.query, values["revision"], values["shown"])


class Submit(Step):
    title = _("Submit for review")
    done = _("The query is submitted for review.")

    def run(self, **values: Any) -> None:
        judging.submit(self.actor, self.query, values["revision"], self.answered)

    def next_url(self) -> str:
        return reverse("home")


class Reveal(Step):
    title = _("Finish the blind pass")

    def run(self, **values: Any) -> None:
        review.reveal(self.actor, self.query, values["revision"])


class SendBack(Step):
    title = _("Return to the owner")
    done = _("The query is returned to its owner.")
    text = long_text(_("What should be mended"))

    def run(self, **values: Any) -> None:
        review.send_back(self.actor, self.query, values["revision"], values["text"], self.answered)


class SignOff(Step):
    title = _("Sign off")
    done = _("The query is approved.")
    shown = forms.CharField(widget=forms.HiddenInput)
    confirmed = forms.MultipleChoiceField(choices=review.CONFIRMATIONS.items(), required=False)

    def run(self, **values: Any) -> None:
        review.sign_off(self.actor, self.query, values["revision"], values["shown"], values["confirmed"])

    def next_url(self) -> str:
        return reverse("home")


class Reopen(Step):
    title = _("Reopen for correction")
    text = long_text(_("Reason"))

    def run(self, **values: Any) -> None:
        review.reopen(self.actor, self.query, values["revision"], values["text"], self.answered)


STEPS: dict[str, type[Step]] = {
    "need": ChangeNeed,
    "withdraw": Withdraw,
    "search": RunSearch,
    "official-check": ConfirmOfficialCheck,
    "add": AddDocument,
    "retry": RetrySearch,
    "waive": WaiveSearch,
    "verdict": GiveVerdict,
    "comment": AddComment,
    "confirm": ConfirmVerdicts,
    "submit": Submit,
    "reveal": Reveal,
    "send-back": SendBack,
    "sign-off": SignOff,
    "reopen": Reopen,
}
