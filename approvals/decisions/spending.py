"""An action's movements as the policy's items, and back."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Case, F, Q, When
from django.db.models.functions import Coalesce

from approvals import states
from approvals.catalogue import WRITE_TOOLS
from approvals.catalogue.base import Line
from approvals.models import Action, Channel, Movement, Ruling
from approvals.recovery.counting import spent_in_gaps
from approvals.states import State
from approvals.transitions import movement_state
from merchants.models import Member
from merchants.money import Money
from merchants.roles import Role
from policy.evaluator import Item, Spent
from policy.vocabulary import HAS_INVOICE_REF, Facts, clock_facts

_HAVE_NO_AMOUNT = [name for name, tool in WRITE_TOOLS.items() if not tool.has_amount]
_WITH_OR_WITHOUT_AN_INVOICE = ({HAS_INVOICE_REF.name: True}, {HAS_INVOICE_REF.name: False})
_CLOCKS_DIFFER_BY = timedelta(minutes=10)
_RESERVED_OR_IN_FLIGHT = states.WORKING | {State.AWAITING_RELEASE}
# The order that a purchase is approved by, or the capture of a checkout. The agent's own request has the same amount.
_AFTER_AN_AGENT = Q(action__channel=Channel.SYSTEM, action__requester__role=Role.AGENT)


def asking_facts(member: Member, at: datetime) -> Facts:
    """What every request tells the policy. The clock is that of the asking, so that waiting changes nothing."""
    team_id = member.agent.team_id if member.is_agent else None
    return {
        # Whatever holds a clerk back holds an agent back.
        "role": Role.CLERK.value if member.is_agent else member.role,
        "requester": member.user.email,
        "asked_by": "agent" if member.is_agent else "person",
        **({"team": str(team_id)} if team_id else {}),
        **clock_facts(at, member.shop.zone),
    }


def items_of(action: Action, lines: Sequence[Line], *, effect: str) -> list[Item]:
    common = {"tool": action.tool, "effect": effect, **asking_facts(action.requester, action.created_at)}
    return items_with(lines, common)


def items_with(lines: Sequence[Line], common: Facts) -> list[Item]:
    amounts = [line.amount for line in lines if line.amount]
    whole = {"amount": sum(amounts[1:], amounts[0])} if amounts else {}
    return [Item(amount=line.amount, facts={**line.facts, **whole, **common}) for line in lines]


def spent_since(start: datetime, *, environment: str, leaving_out: Action | None = None) -> list[Spent]:
    """By environment and not by connection, so that connecting again does not reset a limit."""
    counting = Q(state=Movement.State.RESERVED) | Q(state=Movement.State.SENT, sent_at__gte=start)
    movements = Movement.objects.filter(counting, connection__environment=environment).exclude(_AFTER_AN_AGENT)
    return [
        Spent(amount=row.amount, facts=_read_facts(row.facts, row.asker), request=str(row.action_id), at=row.sent_at)
        for row in movements.exclude(action=leaving_out).annotate(asker=F("action__requester__user__email"))
    ] + [*_without_amounts(start, environment, leaving_out), *_lost_by_a_restore(start, environment, leaving_out)]


def _lost_by_a_restore(start: datetime, environment: str, asking: Action | None) -> Iterator[Spent]:
    """What no agent is known for could be any person's, so it counts as that of whichever person is asking."""
    person = asking.requester if asking and not asking.requester.is_agent else None
    for outflow, facts, agent in spent_in_gaps(start, environment=environment):
        asker = agent or person
        asked = asking_facts(asker, outflow.at) if asker else {}
        yield Spent(
            amount=outflow.amount,
            facts={**facts, **asked},
            guesses=() if facts["effect"] == "refund" else _WITH_OR_WITHOUT_AN_INVOICE,
            request=outflow.paypal_id,
            at=outflow.at,
        )


def _without_amounts(start: datetime, environment: str, leaving_out: Action | None) -> list[Spent]:
    """They have no movements, yet a limit on the number of requests counts them."""
    # It succeeded no sooner than it was sent, and saying so lets an index pass over the shop's past.
    lately = Q(action__state=State.SUCCEEDED, action__moved_at__gte=start - _CLOCKS_DIFFER_BY, sent_at__gte=start)
    counting = Q(action__state__in=_RESERVED_OR_IN_FLIGHT) | lately
    # A local tool is never dispatched.
    applied_at = Case(When(action__state=State.SUCCEEDED, then="action__moved_at"))
    rulings = (
        Ruling.objects.annotate(sent_at=Coalesce("action__dispatch__first_sent_at", applied_at))
        .filter(counting, action__shop=F("shop"), action__tool__in=_HAVE_NO_AMOUNT)
        .filter(action__connection__environment=environment)
        .exclude(action=leaving_out)
    )
    latest = {
        row[0]: row for row in rulings.values_list("action", "items", "action__requester__user__email", "sent_at")
    }
    return [
        Spent(amount=None, facts=item.facts, request=str(action_id), at=sent_at)
        for action_id, stored, asker, sent_at in latest.values()
        for item in read_items(stored, asker)
    ]


def replace_movements(action: Action, lines: Sequence[Line], items: Sequence[Item]) -> None:
    Movement.objects.filter(action=action).delete()
    Movement.objects.bulk_create(
        Movement(
            shop_id=action.shop_id,
            action=action,
            connection_id=action.connection_id,
            effect=str(item.facts["effect"]),
            position=position,
            capture_id=line.capture_id,
            payee=line.payee,
            invoice_key=line.invoice_key,
            amount_minor=line.amount.minor,
            currency=line.amount.currency,
            facts=_stored_facts(item.facts),
            state=movement_state(action.state),
        )
        for position, (line, item) in enumerate(zip(lines, items, strict=True))
        if line.amount
    )


def stored_items(items: Sequence[Item]) -> list[dict[str, Any]]:
    return [{"amount": item.amount and str(item.amount), "facts": _stored_facts(item.facts)} for item in items]


def read_items(stored: Sequence[dict[str, Any]], requester: str) -> list[Item]:
    return [
        Item(amount=one["amount"] and Money.from_text(one["amount"]), facts=_read_facts(one["facts"], requester))
        for one in stored
    ]


def _stored_facts(facts: Facts) -> dict[str, Any]:
    """Without the requester's address, which is personal, and which the action's row gives back."""
    kept = {name: value for name, value in facts.items() if name != "requester"}
    return {name: {"money": str(value)} if isinstance(value, Money) else value for name, value in kept.items()}


def _read_facts(stored: dict[str, Any], requester: str) -> Facts:
    facts = {name: Money.from_text(one["money"]) if isinstance(one, dict) else one for name, one in stored.items()}
    return facts | {"requester": requester}
