from django.db import models
from django.db.models import Q, QuerySet

from core.canonical import digest
from core.prepared import prepared


class LexicalIndex(models.Model):
    """An index in the engine. Every process learns here which one to search.

    The row is written before the index is built, so that a later build can drop what a killed one left.
    """

    name = models.CharField(primary_key=True, max_length=60)
    engine = models.CharField(max_length=20)
    analyser = models.PositiveIntegerField()
    corpus_fingerprint = models.CharField(max_length=64)
    revision = models.PositiveBigIntegerField(null=True)  # the corpus's; None allows no update
    # An update keeps the fresh index that it descends from, whose names and vocabulary it shares.
    base = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    depth = models.PositiveSmallIntegerField(default=0)  # updates since that one
    languages = models.JSONField()
    fragments = models.PositiveBigIntegerField()
    vocabulary = models.BinaryField(default=b"")  # as search.vocabulary packs it
    requisites = models.JSONField(default=dict)  # the values that acts can be filtered by
    is_live = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["is_live"], condition=Q(is_live=True), name="one_live_index")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def origin(self) -> str:
        """The name of the fresh index that this one is, or descends from."""
        return self.base_id or self.name

    @property
    def fingerprint(self) -> str:
        """One means one ranking. Replaced text stays in an update's statistics, so each has its own."""
        history = [self.name] if self.base_id else []
        return digest([self.corpus_fingerprint, self.analyser, self.engine, *history])

    @classmethod
    def live(cls) -> LexicalIndex | None:
        return next(iter(_live()), None)


@prepared
def _live() -> QuerySet[LexicalIndex]:
    return LexicalIndex.objects.filter(is_live=True).defer("vocabulary", "requisites")


class ActName(models.Model):
    """A key by which a query can refer to an act. `search.names` derives them as an index is built."""

    # A constraint or a cascade would read the whole table, in a transaction, whenever an update is dropped.
    index = models.ForeignKey(
        LexicalIndex, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    document = models.ForeignKey("search.Document", models.CASCADE, related_name="+", db_index=False)
    key = models.BigIntegerField()
    kind = models.PositiveSmallIntegerField()
    language = models.CharField(max_length=3)

    class Meta:
        indexes = [
            models.Index(fields=["key", "index", "kind", "language", "document"], name="act_name_by_key")
        ]
