"""What an approver relies on beyond the terms, so that a decision made at a distance can tell whether it moved."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Min

from approvals.catalogue import declared
from approvals.catalogue.base import Assessment
from approvals.models import Action, Movement, Ruling
from audit.format import canonical, sha256
from merchants.money import Money
from policy.services import active_version


@dataclass(frozen=True)
class Circumstances:
    assessment: Assessment
    payment_has_changed: bool  # Since it was asked.
    digest: str


def circumstances_of(action: Action) -> Circumstances:
    tool, arguments = declared(action)
    assessment = tool.assess(action, arguments)
    payments = {line.capture_id for line in assessment.lines} - {""}
    others = Movement.objects.filter(connection=action.connection, capture_id__in=payments, state__in=Movement.COUNTING)
    rivals = set(others.exclude(action=action).values_list("action", flat=True))
    first_ruling = action.rulings.aggregate(first=Min("pk", default=0))["first"]
    has_changed = bool(assessment.observations - set(action.observations)) or (
        Ruling.objects.filter(action__in=rivals, pk__gt=first_ruling).exists()
    )
    known = {
        "observations": sorted(assessment.observations),
        "warnings": list(assessment.warnings),
        "rivals": sorted(map(str, rivals)),
        "policy": active_version().number,
        "files": action.attachments.count(),
    }
    return Circumstances(assessment, has_changed, sha256(canonical(known)))


def totals_of(movements: Iterable[Movement]) -> list[Money]:
    """One for each currency."""
    minor: defaultdict[str, int] = defaultdict(int)
    for movement in movements:
        minor[movement.currency] += movement.amount_minor
    return [Money(total, currency) for currency, total in sorted(minor.items())]
