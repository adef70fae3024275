from django.db import models
from django.utils import timezone


class Receipt(models.Model):
    """Proof that one exact form submission took effect, and where it led."""

    key = models.CharField(primary_key=True, max_length=64)
    location = models.TextField(default="")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
