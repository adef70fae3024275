"""The health check, the status page, and the list of jobs."""

from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from core import accounts, health, jobs
from core.models import Job
from core.submissions import Request


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


def status(request: Request) -> HttpResponse:
    accounts.require_engineer(request.user)
    return render(request, "core/status.html", {"results": list(health.examine())})


def job_list(request: Request) -> HttpResponse:
    accounts.require_engineer(request.user)
    listed = Job.objects.select_related("actor").order_by("-pk")
    if (state := request.GET.get("state")) in Job.State.values:
        listed = listed.filter(state=state)
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    context = {"page": page, "states": Job.State.choices, "busy": any(job.pending for job in page)}
    return render(request, "core/jobs.html", context)


@require_POST
def retry_job(request: Request, pk: int) -> HttpResponse:
    accounts.require_engineer(request.user)
    jobs.retry(request.user, get_object_or_404(Job, pk=pk))
    return redirect(request.POST["next"] if _is_local(request.POST.get("next")) else "jobs")


def _is_local(url: str | None) -> bool:
    return bool(url and url.startswith("/") and url_has_allowed_host_and_scheme(url, None))
