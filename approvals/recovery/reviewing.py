"""What an owner must see after a restore, and the only way to lift its freeze."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from approvals.freezing import set_frozen
from approvals.models import Restore
from approvals.recovery.gaps import complete_at, during, is_covered, open_restore
from approvals.recovery.outflows import Outflow, outflows
from audit import chain
from audit.format import canonical, sha256, timestamp
from merchants.errors import Conflict, Invalid
from merchants.models import Member, Payee, Token
from merchants.roles import Permission
from merchants.services import current, logging_refusals
from merchants.wording import Message
from paypal_gateway.books import book_of
from paypal_gateway.connections import current_connection
from paypal_gateway.models import Connection, Cursor, Feed, Transaction
from paypal_gateway.phrases import SEARCH_FORBIDDEN
from policy.models import PolicyVersion
from policy.services import active_version


class Coverage(StrEnum):
    COVERED = "covered"
    WAITING = "waiting"
    UNLISTED = "unlisted"  # There is no connection, or its app may not search transactions.


@dataclass(frozen=True, kw_only=True)
class Review:
    restore: Restore
    coverage: Coverage
    complete_at: datetime | None
    problem: Message | None  # Why the transactions cannot be read.
    outflows: list[Outflow]
    transactions: QuerySet[Transaction]
    members: list[Member]
    tokens: list[Token]
    payees: list[Payee]
    policy: PolicyVersion

    @property
    def digest(self) -> str:
        """Of what the page shows, so that nothing counts as seen that came after it was drawn."""
        shown = [
            [timestamp(self.restore.restored_at), self.coverage.value, self.policy.number],
            [one.paypal_id for one in self.outflows],
            [[one.pk, one.role, one.user.email] for one in self.members],
            [one.pk for one in self.tokens],
            [[one.name, one.address] for one in self.payees],
        ]
        return sha256(canonical(shown))


def review_of(restore: Restore) -> Review:
    connection = current_connection()
    cursor = Cursor.objects.filter(connection=connection, feed=Feed.TRANSACTIONS).first()
    problem = cursor.problem if cursor else None
    return Review(
        restore=restore,
        coverage=_coverage(restore, connection, problem),
        complete_at=complete_at(restore, connection) if connection else None,
        problem=problem,
        outflows=outflows([restore], connection.environment) if connection else [],
        transactions=Transaction.objects.filter(during([restore], "at"), book=book_of(connection)).order_by(
            "-at", "-pk"
        ),
        members=list(Member.objects.filter(is_active=True).select_related("user", "agent").order_by("pk")),
        tokens=list(
            Token.objects.filter(revoked_at=None, member__is_active=True).select_related("member__user").order_by("pk")
        ),
        payees=list(Payee.objects.order_by("name", "pk")),
        policy=active_version(),
    )


def finish_review(*, member: Member, seen: str, has_looked_in_paypal: bool = False) -> None:
    """`seen` is the digest of the review that the owner was shown."""
    with logging_refusals(member, operation="lift_freeze"), chain.locked(member.shop_id):
        current(member).require(Permission.MANAGE)
        restore = open_restore()
        if restore is None:
            return
        review = review_of(restore)
        if review.coverage is Coverage.WAITING:
            raise Conflict("gap_not_covered", _("PayPal's transactions do not cover the lost stretch yet."))
        if seen != review.digest:
            raise Conflict("review_changed", _("Something has changed since you opened this page. Look at it again."))
        if review.coverage is Coverage.UNLISTED and not has_looked_in_paypal:
            raise Invalid("not_compared", _("Look at the account's activity in PayPal first, and tick the box."))
        restore.reviewed_at = timezone.now()
        restore.save(update_fields=["reviewed_at"])
        data = {"code": review.coverage.value, "outflows": [one.paypal_id for one in review.outflows]}
        chain.record(member.shop_id, "restore.reviewed", actor=member.actor, data=data)
        set_frozen(shop_id=member.shop_id, frozen=False, actor=member.actor)


def _coverage(restore: Restore, connection: Connection | None, problem: Message | None) -> Coverage:
    if connection and is_covered(restore, connection):
        return Coverage.COVERED
    return Coverage.UNLISTED if connection is None or problem == SEARCH_FORBIDDEN() else Coverage.WAITING
