"""What agents' purchases need beyond an action."""

import uuid

from django.db import models
from django.utils import timezone

from approvals.models.actions import Action
from merchants.models import Agent, Member
from merchants.tenancy import ShopOwned
from paypal_gateway.models import Connection


class CartScore(ShopOwned):
    """How well a model thinks that a purchase's cart fits its instruction. The first row stands."""

    DOUBTFUL_BELOW = 50

    action = models.OneToOneField(Action, on_delete=models.PROTECT, primary_key=True, related_name="cart_score")
    score = models.PositiveSmallIntegerField(null=True)  # Null when the model gave none.
    is_overdue = models.BooleanField(default=False)  # The planner did not answer in time, so the decider wrote this.

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(score__lte=100), name="cart_score_is_out_of_100")]


class Task(ShopOwned):
    """An owner's instruction to an agent, good for one purchase."""

    LONGEST = 2000

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    agent = models.ForeignKey(Agent, on_delete=models.PROTECT, related_name="+")
    instruction = models.TextField()
    issued_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    issued_at = models.DateTimeField(default=timezone.now)
    is_withdrawn = models.BooleanField(default=False)


class Wallet(ShopOwned):
    """An owner's PayPal account, saved in PayPal's vault, from which agents may buy at this shop."""

    class State(models.TextChoices):
        STARTING = "starting"
        AWAITING_HOLDER = "awaiting_holder"
        LINKED = "linked"
        FAILED = "failed"
        UNLINKED = "unlinked"

    LIVE = (State.STARTING, State.AWAITING_HOLDER, State.LINKED)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    connection = models.ForeignKey(Connection, on_delete=models.PROTECT, related_name="+")
    holder = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    category = models.SlugField()
    merchant_category_code = models.CharField(max_length=4, blank=True)
    state = models.CharField(max_length=16, choices=State, default=State.STARTING)
    problem = models.JSONField(null=True)  # A message, once it has failed.
    created_at = models.DateTimeField(default=timezone.now)

    # From PayPal.
    setup_token = models.CharField(max_length=64, blank=True)
    approval_url = models.TextField(blank=True)
    vault_id = models.CharField(max_length=64, blank=True)  # Blank again once PayPal has deleted it.
    payer_id = models.CharField(max_length=64, blank=True)
    payer_email = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["connection"],
                condition=models.Q(state__in=["starting", "awaiting_holder", "linked"]),
                name="one_live_wallet",
            ),
            models.CheckConstraint(
                condition=~models.Q(state="linked", vault_id=""), name="linked_wallet_is_in_the_vault"
            ),
        ]
