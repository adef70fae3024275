from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation import membership, oversight
from annotation.forms.sets import MemberForm
from annotation.views.access import load_set
from core.accounts import require_admin
from core.submissions import Request, posted


def team(request: Request, slug: str) -> HttpResponse:
    require_admin(request.user)
    relevance_set = load_set(request.user, slug)
    spent = oversight.effort(relevance_set)
    context = {
        "set": relevance_set,
        "short_of_readers": oversight.short_of_readers(relevance_set),
        "workloads": oversight.workloads(relevance_set, spent),
        "time": oversight.time_per_query(relevance_set, spent),
        "mix": oversight.mix_of_kinds(relevance_set),
        "agreement": oversight.blind_agreement(relevance_set),
    }
    return render(request, "annotation/team.html", context)


def members(request: Request, slug: str) -> HttpResponse:
    require_admin(request.user)
    relevance_set, form = load_set(request.user, slug), MemberForm(posted(request))
    if form.is_valid():
        if person := form.people.get(form.cleaned_data["add"]):
            membership.add(request.user, relevance_set, [person])
        if person := form.people.get(form.cleaned_data["remove"]):
            membership.remove(request.user, relevance_set, person)
        return redirect("members", slug)
    inside = set(relevance_set.members.all())
    people = [
        (person, person in inside) for person in form.people.values() if person.is_active or person in inside
    ]
    context = {"set": relevance_set, "people": people}
    return render(request, "annotation/members.html", context, status=400 if form.errors else 200)
