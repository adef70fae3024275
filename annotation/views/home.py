from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation import membership, progress, work
from annotation.models import Query
from core.models import Job
from core.submissions import Request
from search import indexing


def home(request: Request) -> HttpResponse:
    user = request.user
    tasks = work.tasks(user)
    others = Query.objects.filter(
        slot__owner=user, set__members=user, state__in=[Query.State.IN_REVIEW, Query.State.DISPUTED]
    )
    mine = [task.query.pk for task in tasks if task.query]
    context: dict[str, object] = {
        "tasks": tasks,
        "left_out": membership.left_out().filter(**{} if user.is_admin else {"pk": user.pk}),
        "waiting": len(mine),
        "with_reviewer": others.exclude(pk__in=mine).select_related("set", "slot__reviewer").order_by("slot"),
    }
    if user.is_admin or user.is_engineer:
        context |= {
            "overviews": progress.overviews(membership.sets_of(user)),
            "index": indexing.state(),
            "failed_jobs": Job.objects.filter(state=Job.State.FAILED).count(),
        }
    return render(request, "annotation/home.html", context)


def next_task(request: Request) -> HttpResponse:
    tasks = work.tasks(request.user)
    return redirect(tasks[0].url if tasks else "home")
