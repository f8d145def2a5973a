"""The stretch that a restore lost, and whether PayPal's transactions cover it."""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from approvals.models import Action, Holdover, Restore
from paypal_gateway import books
from paypal_gateway.models import Connection, Environment

CLOCKS_DIFFER_BY = timedelta(seconds=30)


def open_restore() -> Restore | None:
    return Restore.objects.filter(reviewed_at=None).first()


def in_doubt_since(action: Action) -> datetime | None:
    """For an action that came unsent from a backup: from when it may have been sent all the same."""
    return Holdover.objects.filter(action=action.pk).values_list("since", flat=True).first()


def awaits_review(action: Action) -> bool:
    """Whatever its tool, an action from before a restore neither goes on nor is sent again until then."""
    return (
        action.shop.is_frozen and Restore.objects.filter(reviewed_at=None, restored_at__gte=action.created_at).exists()
    )


def during(restores: list[Restore], field: str) -> Q:
    """A filter for what PayPal dates within these gaps.

    Each runs on to its review. Nothing leaves a frozen shop, so what PayPal dates then is a batch that it got to late,
    the work of an old installation that was left running, or a payment by hand in place of one that waits here.
    """
    spans = [
        (one.backup_at - CLOCKS_DIFFER_BY, max(one.restored_at + CLOCKS_DIFFER_BY, one.reviewed_at or timezone.now()))
        for one in restores
    ]
    return Q(*((f"{field}__range", span) for span in spans), _connector=Q.OR)


def complete_at(restore: Restore, connection: Connection) -> datetime:
    """How far the transactions must reach. PayPal lists a row hours late; the simulator lists ours at once."""
    is_simulated = connection.environment == Environment.SIMULATOR
    return restore.restored_at + (books.SECOND if is_simulated else books.LAG)


def is_covered(restore: Restore, connection: Connection) -> bool:
    end = complete_at(restore, connection)
    return any(one.start <= restore.backup_at and end <= one.end for one in books.stretches(books.book_of(connection)))
