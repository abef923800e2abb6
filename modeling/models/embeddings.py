from django.db import models
from django.utils import timezone

from annotation.models import Study


class VectorFile(models.Model):
    """Word vectors that a lead supplied."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="vector_files")
    name = models.CharField(max_length=100)
    file = models.FileField(max_length=200)
    checksum = models.CharField(max_length=64)
    supplied_at = models.DateTimeField(default=timezone.now)
