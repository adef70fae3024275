from django.db import models


class Derived(models.Model):
    """Figures that can be worked out again from the records, and are kept because that is slow."""

    key = models.CharField(primary_key=True, max_length=255)
    content = models.TextField()  # JSON as text, since PostgreSQL's own type would reorder keys
