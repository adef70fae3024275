"""Importing a corpus file that was sent from a browser."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.utils.translation import gettext as _

from core import jobs
from core.accounts import require_engineer
from core.errors import Refused
from core.models import Job, User
from search import corpus
from search.models import Upload
from search.neural import upkeep
from search.sources import files

PART = 1 << 20  # bytes; each is a short transaction of its own, so that judging goes on meanwhile


def receive(actor: User, file: File) -> Job:
    require_engineer(actor)
    upload = Upload.objects.create(name=file.name or "", actor=actor)
    file.seek(0)
    while content := file.read(PART):
        upload.parts.create(content=content)
    return jobs.enqueue(Job.Kind.IMPORT, actor, upload_id=upload.pk)


def load(progress: jobs.Progress, upload_id: int) -> None:
    """The job. A file is kept for a retry only if the fault was not the file's."""
    upload = Upload.objects.filter(pk=upload_id).first()
    if not upload:
        raise Refused(_("The file is no longer kept. Upload it again."))
    with TemporaryDirectory() as folder:
        path = Path(folder, "corpus")
        with path.open("wb") as file:
            for part in list(upload.parts.order_by("pk").values_list("pk", flat=True)):
                file.write(upload.parts.get(pk=part).content)
        try:
            corpus.import_records(upload.actor, partial(files.read_one, path, upload.name, {}), progress)
        except Refused as refusal:
            upload.delete()
            raise Refused(
                *(problem.replace(str(path), upload.name) for problem in refusal.problems)
            ) from refusal
    upload.delete()
    upkeep.request(upload.actor)
