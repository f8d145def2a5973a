from django.db import models


class Tally(models.Model):
    """A count that every process shares. It is no shop's, and single statements write it outside any lock."""

    key = models.CharField(primary_key=True, max_length=100)
    count = models.BigIntegerField()
    ends_at = models.FloatField()  # In Unix time. After it, the count starts again.
