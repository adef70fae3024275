from django.db import models

from annotation.models.queries import Query


class Meaning(models.Model):
    """A wording's vector. It counts only while the query still has that wording."""

    query = models.OneToOneField(Query, models.CASCADE, primary_key=True, related_name="+")
    wording = models.TextField()
    encoder = models.CharField(max_length=64)  # the digest of its weights
    vector = models.BinaryField()  # in float16
    close = models.JSONField(default=list)  # [query, cosine] of each translation found when it was last saved
