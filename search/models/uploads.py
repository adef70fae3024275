from django.db import models

from core.models import User


class Upload(models.Model):
    """A corpus file on its way from a browser to a worker, which may be on another machine."""

    name = models.CharField(max_length=255)
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.name


class UploadPart(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    content = models.BinaryField()
