from django.db import models


class Heartbeat(models.Model):
    """Until when a queue is known to have a working worker, on any host."""

    queue = models.CharField(primary_key=True, max_length=16)
    good_until = models.DateTimeField()
