"""Pages on the corpus and the search systems, for engineers and admins."""

from django.core.paginator import Paginator
from django.db.models import OuterRef, Prefetch, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.accounts import require_engineer
from core.errors import Refused
from core.models import Job
from core.submissions import Request, posted, submit
from search import indexing, systems, uploads
from search.forms import SystemForm
from search.models import Document, Edition, Fragment, System


def corpus(request: Request) -> HttpResponse:
    require_engineer(request.user)
    opening = Fragment.objects.filter(edition=OuterRef("pk"), position=0).values("pk")
    latest = Edition.objects.filter(is_latest=True).annotate(opening=Subquery(opening)).order_by("-language")
    documents = Document.objects.order_by("code").prefetch_related(Prefetch("editions", latest))
    latest_jobs = [
        Job.objects.filter(kind=kind).order_by("pk").last() for kind in (Job.Kind.IMPORT, Job.Kind.INDEX)
    ]
    context = {
        "busy": any(job and job.pending for job in latest_jobs),
        "index": indexing.state(),
        "jobs": [job for job in latest_jobs if job and job.state != Job.State.DONE],
        "page": Paginator(documents, 50).get_page(request.GET.get("page")),
    }
    return render(request, "search/corpus.html", context)


@require_POST
def upload(request: Request) -> HttpResponse:
    file = request.FILES.get("file")
    if not file:
        raise Refused(_("Choose a file."))
    uploads.receive(request.user, file)
    return redirect("corpus")


@require_POST
def rebuild(request: Request) -> HttpResponse:
    indexing.request_rebuild(request.user)
    return redirect("corpus")


def system_list(request: Request) -> HttpResponse:
    require_engineer(request.user)
    versions = systems.latest()
    edited = next((version for version in versions if version.system.name == request.GET.get("edit")), None)
    form = SystemForm(posted(request), initial=SystemForm.initial_for(edited) if edited else None)

    def save() -> str:
        form.save(request.user)
        return reverse("systems")

    context = {"versions": versions, "form": form, "edited": edited}
    return submit(request, form, save) or render(request, "search/systems.html", context, status=form.status)


@require_POST
def switch_system(request: Request, name: str) -> HttpResponse:
    system = get_object_or_404(System, name=name)
    if "current" in request.POST:
        systems.make_current(request.user, system)
    else:
        systems.set_active(request.user, system, "activate" in request.POST)
    return redirect("systems")
