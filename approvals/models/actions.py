import secrets
import uuid
from typing import TYPE_CHECKING, TypedDict

from django.db import models
from django.urls import reverse
from django.utils import timezone

from approvals.states import State
from merchants.models import Delegation, Member
from merchants.money import Money
from merchants.tenancy import ShopOwned
from merchants.wording import Message
from paypal_gateway.models import Connection
from policy.models import PolicyVersion

if TYPE_CHECKING:
    from approvals.people import Bench


class Reason(TypedDict):
    code: str
    decision: str  # What this reason alone would decide.
    message: Message


class Channel(models.TextChoices):
    API = "api"
    FORM = "form"
    CHAT = "chat"
    SYSTEM = "system"


class Provenance(models.TextChoices):
    OWN_WORDS = "own_words"  # The requester said exactly this.
    TRACED = "traced"  # Every term traces to their words or to PayPal's typed fields, so they are asked to confirm.
    UNTRACED = "untraced"


def new_digest_key() -> str:
    return secrets.token_hex(16)


class Action(ShopOwned):
    # The terms, with the shop and the provenance. `terms_hash` covers them, and only an erasure changes them.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    connection = models.ForeignKey(Connection, on_delete=models.PROTECT, related_name="+")
    requester = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    tool = models.CharField(max_length=64)
    arguments = models.JSONField()
    digest_key = models.CharField(max_length=32, default=new_digest_key)
    terms_hash = models.CharField(max_length=64)

    # How it was asked for.
    channel = models.CharField(max_length=16, choices=Channel)
    idempotency_key = models.CharField(max_length=255)
    words = models.TextField(blank=True)
    provenance = models.CharField(max_length=16, choices=Provenance)
    sources = models.JSONField(default=dict)  # Where each argument came from, as a message.
    source_warnings = models.JSONField(default=list)  # About the text that came with it.
    created_at = models.DateTimeField(default=timezone.now)

    # The latest decision.
    decision = models.CharField(max_length=16, blank=True)
    reasons = models.JSONField(default=list)
    checks = models.JSONField(default=dict)  # Whether each passed, by its code.
    warnings = models.JSONField(default=list)
    policy_version = models.ForeignKey(PolicyVersion, on_delete=models.PROTECT, related_name="+")
    mandate_version = models.ForeignKey(PolicyVersion, on_delete=models.PROTECT, null=True, related_name="+")
    # Whoever runs the agent that asked, where they count as the requester and so may not approve.
    stands_for = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    approver_role = models.CharField(max_length=16, default="manager")
    approvals_needed = models.PositiveSmallIntegerField(default=0)
    observations = models.JSONField(default=list)  # What it knew of PayPal's side.
    looked_up = models.BooleanField(default=False)
    grant = models.JSONField(null=True)

    # Where it stands.
    state = models.CharField(max_length=32, choices=State, default=State.CHECKING)
    moved_at = models.DateTimeField(default=timezone.now)
    moved_seq = models.PositiveBigIntegerField(default=0)  # The log's entry for its latest move, which orders the feed.
    expires_at = models.DateTimeField()
    claim = models.UUIDField(null=True)  # Fences off a worker that lost its lease.
    notice = models.JSONField(null=True)  # {"code", "message"}: what the executor has to say about this state.
    paypal_id = models.CharField(max_length=64, blank=True)
    result = models.JSONField(null=True)
    settled_by_hand = models.BooleanField(default=False)
    dismissed = models.BooleanField(default=False)

    bench: "Bench | None" = None  # A page reads it once for all its cards. A decision reads it afresh.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["requester", "channel", "idempotency_key"], name="one_action_per_key"),
            models.CheckConstraint(condition=models.Q(state__in=State.values), name="action_state_is_known"),
        ]
        indexes = [
            models.Index(fields=["shop", "-created_at"], name="action_by_time"),
            models.Index(fields=["requester", "moved_seq"], name="action_by_move"),
            models.Index(fields=["state", "shop", "moved_at"], name="action_by_state"),
            models.Index(fields=["shop", "tool", "created_at"], name="action_by_tool"),
            models.Index(
                fields=["state", "shop"],
                condition=models.Q(notice__isnull=False, dismissed=False),
                name="action_with_a_notice",
            ),
            models.Index(fields=["shop", "paypal_id"], name="action_by_paypal_id"),
            models.Index(fields=["moved_at"], condition=models.Q(settled_by_hand=True), name="action_settled_by_hand"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("action", args=[self.shop_id, self.pk])

    @property
    def reference(self) -> str:
        """Every key sent to PayPal for this action."""
        return str(self.pk)

    @property
    def versions(self) -> list[PolicyVersion]:
        """Those that it was last judged under."""
        return [self.policy_version, *filter(None, [self.mandate_version])]

    @property
    def waits_for_a_person(self) -> bool:
        """It was sent, and will not be sent again unless someone says so."""
        return hasattr(self, "dispatch") and self.dispatch.is_held and not self.dispatch.resend_asked


class Movement(ShopOwned):
    """One amount that an action moves. Balances and limits read these, never arguments."""

    class State(models.TextChoices):
        PROPOSED = "proposed"
        RESERVED = "reserved"
        SENT = "sent"
        VOID = "void"

    COUNTING = (State.RESERVED, State.SENT)

    action = models.ForeignKey(Action, on_delete=models.PROTECT, related_name="movements")
    connection = models.ForeignKey(Connection, on_delete=models.PROTECT, related_name="+")
    effect = models.CharField(max_length=16, blank=True)  # Blank when no money leaves.
    position = models.PositiveSmallIntegerField(default=0)  # Among the action's lines.
    capture_id = models.CharField(max_length=64, blank=True)
    payee = models.CharField(max_length=127, blank=True)
    invoice_key = models.CharField(max_length=255, blank=True)
    amount_minor = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    facts = models.JSONField()  # As the policy saw them, so that any later limit can tell whether it counts.
    state = models.CharField(max_length=16, choices=State)
    sent_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(amount_minor__gt=0), name="movement_is_positive"),
            models.CheckConstraint(
                condition=~models.Q(state="sent") | models.Q(sent_at__isnull=False), name="sent_movement_has_a_time"
            ),
        ]
        indexes = [
            models.Index(fields=["connection", "capture_id"], name="movement_by_payment"),
            models.Index(fields=["shop", "payee"], condition=~models.Q(payee=""), name="movement_by_payee"),
            models.Index(fields=["connection", "state", "sent_at"], name="movement_by_time"),
        ]

    @property
    def amount(self) -> Money:
        return Money(self.amount_minor, self.currency)


class Ruling(ShopOwned):
    """What one decision knew and said, for replay. There is one for each `action.decided` in the log, in its order."""

    action = models.ForeignKey(Action, on_delete=models.PROTECT, related_name="rulings")
    at = models.DateTimeField()
    time_zone = models.CharField(max_length=64)
    items = models.JSONField()  # [{"amount", "facts"}]
    failed_checks = models.JSONField()  # As reasons.
    of_the_policy = models.JSONField(default=list)  # Its reasons.
    of_the_mandate = models.JSONField(default=list)  # Its reasons, and those of the team's budget.
    unusual = models.JSONField()  # What the anomaly signal says, or would if it were on.
    replaces = models.JSONField(default=list)  # The ids of the actions that were left out of the limits.
    decision = models.CharField(max_length=16)
    approver_role = models.CharField(max_length=16)
    approvals_needed = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["pk"]


class Signoff(ShopOwned):
    """What a person did about an action, and on which terms."""

    class Kind(models.TextChoices):
        CONFIRMED = "confirmed"
        APPROVED = "approved"
        REJECTED = "rejected"
        RELEASED = "released"
        CANCELLED = "cancelled"
        SETTLED = "settled"
        RESENT = "resent"
        DISMISSED = "dismissed"

    action = models.ForeignKey(Action, on_delete=models.PROTECT, related_name="signoffs")
    member = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    delegation = models.ForeignKey(Delegation, on_delete=models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=16, choices=Kind)
    terms_hash = models.CharField(max_length=64)
    note = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)
    stands = models.BooleanField(default=True)  # False once newer facts have overtaken it.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["action", "member"],
                condition=models.Q(kind="approved", stands=True),
                name="one_approval_per_person",
            )
        ]


class Dispatch(ShopOwned):
    """An action's request, frozen before its first send. While this row exists, PayPal may have acted."""

    action = models.OneToOneField(Action, on_delete=models.PROTECT, primary_key=True, related_name="dispatch")
    request = models.JSONField()
    seal = models.CharField(max_length=64)
    first_sent_at = models.DateTimeField()
    sends = models.PositiveIntegerField(default=1)
    was_refused = models.BooleanField(default=False)  # The last send was, so another would be too.
    is_held = models.BooleanField(default=False)  # Only a person may have it sent again.
    resend_asked = models.BooleanField(default=False)
