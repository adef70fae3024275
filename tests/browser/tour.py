"""A store in which every page has something to show, and the list of those pages."""

from annotation import assignment, drafting, judging, review
from core import invitations
from core.models import Invitation, Language
from evaluation import runs
from search.models import Fragment
from tests.team import fresh


def prepare(team, wordings, answers):
    """`wordings` gives six queries and `answers` a relevant code for each. Returns (user, path) by name."""
    done = team.new_set("done", {"ru": 1}, blind=True)
    query = team.approve(done.slots.get(), wordings[0], answers[:1])
    team.freeze(done)
    review.reopen(team.admin, query, query.revision, "Нашёлся ещё один акт.")
    query = team.submit(query, answers[:2])
    approved = team.sign(team.agree(team.judge(team.reviewer, query, answers[1], "relevant")))
    release = team.freeze(done)
    run = runs.upload(None, release, "mine", {"ru-01": [answers[2], answers[0]]})
    both = f"?run={release.runs.first().pk}&run={run.pk}"

    slots = list(team.new_set("laws", {"ru": 6, "ky": 4}).slots.all())
    assignment.balance(team.admin, slots[-2:])
    pooled = team.lock(slots[0], wordings[1])
    cited = Fragment.objects.filter(edition__document__code=answers[2]).exclude(article="").first()
    reviewed = team.complete(team.lock(slots[1], wordings[2]), [answers[2]])
    team.judge(team.owner, reviewed, answers[2], "relevant", evidence_id=cited.pk)
    judging.submit(team.owner, reviewed, fresh(reviewed).revision)
    disputed = team.dispute(team.submit(team.lock(slots[2], wordings[3]), [answers[3]]), answers[3])
    withdrawn = team.lock(slots[3], wordings[4])
    drafting.withdraw(team.owner, withdrawn, withdrawn.revision, "Ни один акт не отвечает.")
    draft = team.draft(slots[3], wordings[5])
    secret = invitations.invite(
        team.admin, Invitation(name="Новый разметчик", is_annotator=True), Language.objects.all()
    )
    return {
        "login": (None, "/accounts/login/"),
        "join": (None, f"/join/{secret}/"),
        "refused": (None, "/join/unknown/"),
        "not found": ("owner", "/nowhere/"),
        "my work": ("owner", "/"),
        "guide": ("owner", "/guide/"),
        "password": ("owner", "/accounts/password/"),
        "security": ("owner", "/accounts/security/"),
        "forgotten": (None, "/accounts/reset/"),
        "recovery": ("admin", f"/people/{team.owner.pk}/recovery/"),
        "tokens": ("owner", "/accounts/tokens/"),
        "new query": ("owner", slots[6].get_absolute_url()),
        "draft": ("owner", draft.get_absolute_url()),
        "workbench": ("owner", f"/queries/{pooled.pk}/judge/"),
        "protocol": ("owner", pooled.get_absolute_url()),
        "dispute": ("owner", disputed.get_absolute_url()),
        "withdrawn": ("owner", withdrawn.get_absolute_url()),
        "approved": ("owner", approved.get_absolute_url()),
        "reader": ("owner", f"/read/{cited.pk}/"),
        "review queue": ("reviewer", "/"),
        "review workbench": ("reviewer", f"/queries/{reviewed.pk}/judge/"),
        "sign-off": ("reviewer", reviewed.get_absolute_url()),
        "admin's work": ("admin", "/"),
        "sets": ("admin", "/sets/"),
        "new set": ("admin", "/new-set/"),
        "board": ("admin", "/sets/laws/"),
        "team": ("admin", "/sets/done/team/"),
        "members": ("admin", "/sets/laws/members/"),
        "freeze": ("admin", "/sets/laws/releases/"),
        "releases": ("admin", "/sets/done/releases/"),
        "release": ("admin", "/sets/done/releases/2/"),
        "run": ("admin", run.get_absolute_url()),
        "comparison": ("admin", f"/sets/done/releases/2/compare/{both}"),
        "rankings": ("admin", f"/sets/done/releases/2/queries/ru-01/{both}"),
        "tuning": ("admin", f"{run.get_absolute_url()}tuning/"),
        "history": ("admin", "/sets/laws/history/"),
        "settings": ("admin", "/sets/laws/settings/"),
        "import": ("admin", "/sets/laws/import/"),
        "people": ("admin", "/people/"),
        "corpus": ("admin", "/corpus/"),
        "search": ("admin", "/search/"),
        "systems": ("admin", "/systems/"),
        "system": ("admin", "/systems/lexical/"),
        "own system": ("admin", "/new-system/opensearch/"),
        "cutting": ("admin", f"/read/{cited.pk}/cutting/"),
        "jobs": ("admin", "/jobs/"),
        "status": ("admin", "/status/"),
    }
