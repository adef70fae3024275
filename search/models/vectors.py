from django.db import models
from django.db.models import Q


class Embedding(models.Model):
    """One text's windows under one model. Nothing points here: a row is found by what it was made of."""

    encoder = models.CharField(max_length=64)  # the digest of the weights, wherever they were loaded from
    content = models.CharField(max_length=64)  # the digest of the text
    spans = models.JSONField()  # where each window starts and ends
    vectors = models.BinaryField()  # one for each window, in float16

    class Meta:
        constraints = [models.UniqueConstraint(fields=["encoder", "content"], name="text_embedded_once")]


class VectorIndex(models.Model):
    """The corpus's vectors under one model. The row comes first, so a killed build's remains are found."""

    name = models.CharField(primary_key=True, max_length=60)
    model = models.CharField(max_length=255)  # as the systems name it
    encoder = models.CharField(max_length=64)
    corpus_fingerprint = models.CharField(max_length=64)
    dimensions = models.PositiveIntegerField(default=0)
    windows = models.PositiveBigIntegerField(default=0)
    revision = models.PositiveBigIntegerField(null=True)  # the corpus's, when its last job began
    replaced = models.PositiveBigIntegerField(default=0)  # fragments that have changed since it was built
    is_live = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["model"], condition=Q(is_live=True), name="one_index_per_model")
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def live(cls, model: str) -> VectorIndex | None:
        return cls.objects.filter(model=model, is_live=True).first()
