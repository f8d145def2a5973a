"""An action's movements as the policy's items, and back."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import Q

from approvals.catalogue.base import Line
from approvals.models import Action, Movement
from approvals.transitions import movement_state
from merchants.money import Money
from policy.evaluator import Item, Spent
from policy.language import Facts


def items_of(action: Action, lines: Sequence[Line], *, effect: str) -> list[Item]:
    whole = sum((line.amount for line in lines[1:]), lines[0].amount)
    common: Facts = {"tool": action.tool, "effect": effect, "amount": whole, "requester": str(action.requester_id)}
    return [Item(amount=line.amount, facts={**line.facts, **common}) for line in lines]


def spent_since(start: datetime, *, leaving_out: Action) -> list[Spent]:
    """By environment and not by connection, so that connecting again does not reset a limit."""
    counting = Q(state=Movement.State.RESERVED) | Q(state=Movement.State.SENT, sent_at__gte=start)
    movements = Movement.objects.filter(counting, connection__environment=leaving_out.connection.environment)
    return [
        Spent(amount=row.amount, facts=_read_facts(row.facts), request=str(row.action_id), at=row.sent_at)
        for row in movements.exclude(action=leaving_out)
    ]


def replace_movements(action: Action, lines: Sequence[Line], items: Sequence[Item]) -> None:
    Movement.objects.filter(action=action).delete()
    Movement.objects.bulk_create(
        Movement(
            shop_id=action.shop_id,
            action=action,
            connection_id=action.connection_id,
            effect=str(item.facts["effect"]),
            capture_id=line.capture_id,
            amount_minor=line.amount.minor,
            currency=line.amount.currency,
            facts=_stored_facts(item.facts),
            state=movement_state(action.state),
        )
        for line, item in zip(lines, items, strict=True)
    )


def _stored_facts(facts: Facts) -> dict[str, Any]:
    return {name: {"money": str(value)} if isinstance(value, Money) else value for name, value in facts.items()}


def _read_facts(stored: dict[str, Any]) -> Facts:
    return {
        name: Money.from_text(value["money"]) if isinstance(value, dict) else value for name, value in stored.items()
    }
