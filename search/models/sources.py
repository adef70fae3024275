from django.db import models

from search.models.corpus import Document


class FetchedAct(models.Model):
    """What the ministry's API said of an act when it was last stored, to tell whether it has changed."""

    document = models.OneToOneField(Document, models.PROTECT, primary_key=True, related_name="+")
    edition_id = models.TextField()
    status = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.edition_id
