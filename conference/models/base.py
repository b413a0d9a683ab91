import uuid

from django.db import models


class Opaque(models.Model):
    """A row whose key is random, so that a gap between two keys reveals no hidden row."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)

    class Meta:
        abstract = True
