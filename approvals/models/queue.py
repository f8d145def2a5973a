"""What people say and attach while a request waits."""

from django.db import models
from django.utils import timezone

from approvals.models.actions import Action
from approvals.models.uploads import Upload
from merchants.models import Delegation, Member
from merchants.money import Money
from merchants.tenancy import ShopOwned


class Attachment(ShopOwned):
    """A file for the approver's eyes. It is no argument, so it reaches neither PayPal, a model nor an agent."""

    MOST = 10

    action = models.ForeignKey(Action, on_delete=models.PROTECT, related_name="attachments")
    upload = models.ForeignKey(Upload, on_delete=models.PROTECT, related_name="+")
    name = models.CharField(max_length=Upload.LONGEST_NAME)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["action", "upload"], name="a_file_is_attached_once")]


class Question(ShopOwned):
    action = models.ForeignKey(Action, on_delete=models.PROTECT, related_name="questions")
    asker = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    text = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)
    answer = models.TextField(blank=True)
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["action"], condition=models.Q(answered_at=None), name="one_open_question")
        ]


class Offer(ShopOwned):
    """A smaller amount that an approver would accept. Only an action's latest offer can be taken."""

    action = models.ForeignKey(Action, on_delete=models.PROTECT, related_name="offers")
    offerer = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    delegation = models.ForeignKey(Delegation, on_delete=models.PROTECT, null=True, related_name="+")
    amount_minor = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    note = models.TextField(blank=True)
    circumstances = models.CharField(max_length=64)  # A digest of what the offerer knew.
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.CheckConstraint(condition=models.Q(amount_minor__gt=0), name="offer_is_positive")]

    @property
    def amount(self) -> Money:
        return Money(self.amount_minor, self.currency)


class Succession(ShopOwned):
    """An action that was asked in the place of one that has ended. No action has two."""

    earlier = models.OneToOneField(Action, on_delete=models.PROTECT, primary_key=True, related_name="followed_by")
    later = models.OneToOneField(Action, on_delete=models.PROTECT, related_name="follows")
