"""An agent's purchase on its card. Purchases have no list of their own: they are on the agent's page."""

from collections.abc import Sequence
from uuid import UUID

from django.utils.translation import gettext_lazy as _

from approvals.areas.base import Panel
from approvals.models import Action
from approvals.presenters.purchases import purchases_of
from approvals.states import State

CHECKS = {"wallet": _("A wallet is linked"), "task": _("The owner's task is open")}


def purchase_panels(actions: Sequence[Action]) -> dict[UUID, Panel]:
    unreturned = {action.pk for action in actions if action.state == State.SUCCEEDED}
    return {
        pk: Panel(
            "areas/purchases/card.html",
            purchase,
            subjects=list(filter(None, [purchase.supplier_name or purchase.supplier])),
            replaces_terms=True,
            explains_verdict=bool(purchase.layers),
            is_live=bool(purchase.way_back and purchase.way_back.under_way and pk in unreturned),
        )
        for pk, purchase in purchases_of(actions).items()
    }
