from django.db import models
from django.db.models import Q


class LexicalIndex(models.Model):
    """An index in the engine. Every process learns here which one to search.

    The row is written before the index is built, so that a later build can drop what a killed one left.
    """

    name = models.CharField(primary_key=True, max_length=60)
    engine = models.CharField(max_length=20)
    analyser = models.PositiveIntegerField()
    corpus_fingerprint = models.CharField(max_length=64)
    languages = models.JSONField()
    fragments = models.PositiveBigIntegerField()
    vocabulary = models.BinaryField(default=b"")  # as search.vocabulary packs it
    is_live = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["is_live"], condition=Q(is_live=True), name="one_live_index")
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def live(cls) -> "LexicalIndex | None":
        return cls.objects.filter(is_live=True).defer("vocabulary").first()


class ActName(models.Model):
    """A key by which a query can refer to an act. `search.names` derives them as an index is built."""

    index = models.ForeignKey(LexicalIndex, models.CASCADE, related_name="+", db_index=False)
    document = models.ForeignKey("search.Document", models.CASCADE, related_name="+")
    key = models.BigIntegerField(db_index=True)
    kind = models.PositiveSmallIntegerField()
    language = models.CharField(max_length=3)
