"""Telling that a wording translates another in its set.

That takes a model, which is large and slow to load, so a job does it after each save and no page waits.
"""

import numpy as np
from django.db.models import Exists, F, OuterRef, QuerySet

from annotation.models import Meaning, Query, Slot
from core import jobs
from core.models import Job, User
from search.neural import loading
from search.neural.embeddings import STORED

SHARED_MEANING = 0.78  # the cosine, under the default encoder, from which two wordings count as close
MOST = 3


def request(actor: User, query: Query) -> None:
    """No model is ever fetched for this."""
    if loading.available() and loading.is_on_disk(loading.ENCODER) and _foreign(query).exists():
        jobs.enqueue(Job.Kind.MEANING, actor, query_id=query.pk)


def close_to(slot: Slot, wording: str) -> dict[int, float]:
    """Queries in other languages and their cosines, once this wording is saved and its job has run."""
    known = Meaning.objects.filter(query__in=Query.objects.live().filter(slot=slot), wording=wording)
    return dict(known.values_list("close", flat=True).first() or [])


def compare(query_id: int) -> None:
    """The job. It also embeds the wordings that came by an import, or before there was a model."""
    encoder = loading.encoder(loading.ENCODER, download=False)
    query = Query.objects.select_related("slot").get(pk=query_id)
    current = Meaning.objects.filter(encoder=encoder.fingerprint, wording=F("query__wording"))
    compared = _foreign(query) | Query.objects.filter(pk=query_id)
    lacking = compared.exclude(Exists(current.filter(query=OuterRef("pk"))))
    if wordings := dict(lacking.order_by("pk").values_list("pk", "wording")):
        vectors = encoder.queries(list(wordings.values())).astype(STORED)
        Meaning.objects.bulk_create(
            [
                Meaning(query_id=pk, wording=wording, encoder=encoder.fingerprint, vector=vector.tobytes())
                for (pk, wording), vector in zip(wordings.items(), vectors, strict=True)
            ],
            update_conflicts=True,
            unique_fields=["query"],
            update_fields=["wording", "encoder", "vector"],
        )
    stored = current.filter(query__in=compared).values_list("query", "vector")
    known = {pk: np.frombuffer(vector, STORED).astype(np.float32) for pk, vector in stored}
    if (own := known.pop(query_id, None)) is not None:  # Otherwise it was saved again, with another job.
        cosines = sorted(((float(own @ vector), pk) for pk, vector in known.items()), reverse=True)
        close = [[pk, cosine] for cosine, pk in cosines[:MOST] if cosine >= SHARED_MEANING]
        Meaning.objects.filter(query=query_id).update(close=close)


def _foreign(query: Query) -> QuerySet[Query]:
    return Query.objects.live().filter(set=query.set_id).exclude(slot__language=query.language)
