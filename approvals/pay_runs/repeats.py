"""The same run twice, however its file was saved or sorted."""

import re

from django.db.models import Count, Sum

from approvals import states
from approvals.catalogue.payouts import CreatePayout, PayoutArguments
from approvals.catalogue.payouts.directory import Directory
from approvals.catalogue.payouts.spelling import invoice_key, without_gaps
from approvals.models import Action, Movement
from approvals.selectors import actions
from approvals.states import State
from paypal_gateway.connections import active_connection


def last_like(arguments: PayoutArguments) -> Action | None:
    """The latest batch, from any channel, with these payees, amounts and invoices that was paid or still may be."""
    alike = (
        Movement.objects.filter(
            action__tool=CreatePayout.name,
            action__state__in={*states.OPEN, State.SUCCEEDED},
            connection__environment=active_connection().environment,
            currency=arguments.currency,
        )
        .values("action")
        .annotate(count=Count("pk"), total=Sum("amount_minor"))
        .filter(count=len(arguments.items), total=arguments.total.minor)
    )
    directory = Directory()
    wanted = _essence(arguments.stored()["items"], directory)
    candidates = actions().filter(pk__in=alike.values("action")).order_by("-created_at")
    return next((one for one in candidates if _essence(one.arguments["items"], directory) == wanted), None)


def _essence(items: list[dict[str, str]], directory: Directory) -> list[tuple[str, str, str]]:
    return sorted(
        (directory.identity(one["recipient"]), one["amount"], _invoice(one.get("invoice_ref"))) for one in items
    )


def _invoice(reference: str | None) -> str:
    """Without the leading zeros that Excel drops when it saves a file again."""
    return re.sub("^0+", "", without_gaps(invoice_key(reference)))
