"""The corpus: its acts, its index and how they were cut. For engineers and admins."""

from django.core.paginator import Paginator
from django.db.models import OuterRef, Prefetch, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core import limits
from core.accounts import require_engineer
from core.admission import takes_files
from core.errors import Refused
from core.models import Job
from core.submissions import Request
from search import indexing, systems, uploads
from search.models import Document, Edition, Fragment
from search.neural import loading, upkeep


def corpus(request: Request) -> HttpResponse:
    require_engineer(request.user)
    opening = Fragment.objects.filter(edition=OuterRef("pk"), position=0).values("pk")
    latest = Edition.objects.filter(is_latest=True).annotate(opening=Subquery(opening)).order_by("-language")
    documents = Document.objects.order_by("code").prefetch_related(Prefetch("editions", latest))
    latest_jobs = [
        Job.objects.filter(kind=kind).order_by("pk").last()
        for kind in (Job.Kind.IMPORT, Job.Kind.INDEX, Job.Kind.EMBED)
    ]
    context = {
        "busy": any(job and job.pending for job in latest_jobs),
        "index": indexing.state(),
        "neural": loading.available(),
        "embedded": upkeep.is_complete(systems.latest()),
        "jobs": [job for job in latest_jobs if job and job.state != Job.State.DONE],
        "page": Paginator(documents, 50).get_page(request.GET.get("page")),
    }
    return render(request, "search/corpus.html", context)


@takes_files(limits.CORPUS_UPLOAD)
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


def cutting(request: Request, pk: int) -> HttpResponse:
    """Where each fragment of an edition begins and ends, opened at the page that holds one of them."""
    require_engineer(request.user)
    shown = get_object_or_404(Fragment.objects.select_related("edition__document"), pk=pk)
    pages = Paginator(shown.edition.fragments.all(), 50)
    page = pages.get_page(request.GET.get("page", shown.position // pages.per_page + 1))
    return render(request, "search/cutting.html", {"shown": shown, "edition": shown.edition, "page": page})
