from django.db import models

from merchants.tenancy import ShopOwned


class Job(ShopOwned):
    """Work that must happen. The queue only carries its id, so losing the queue loses nothing."""

    function = models.CharField(max_length=100)
    subject = models.CharField(max_length=100, blank=True)
    queue = models.CharField(max_length=16)
    in_background = models.BooleanField()
    lane = models.CharField(max_length=8, blank=True)
    due_at = models.DateTimeField()
    held_until = models.DateTimeField(
        null=True
    )  # While it is in the queue or running, it takes one of the shop's slots.
    lease = models.UUIDField(null=True)  # Set while it runs.
    asked_again_for = models.DateTimeField(null=True)  # Asked for while running: it runs once more.
    failures = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "function", "subject"], name="one_job_per_subject")]
        indexes = [models.Index(fields=["queue", "due_at"], name="job_by_due_time")]
