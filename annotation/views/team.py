from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation import oversight
from annotation.models import RelevanceSet
from core.accounts import require_admin
from core.submissions import Request


def team(request: Request, slug: str) -> HttpResponse:
    require_admin(request.user)
    relevance_set = get_object_or_404(RelevanceSet, slug=slug)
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
