"""What a draft would say of one imagined request, asked now."""

from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _

from approvals.catalogue import VOCABULARY
from approvals.decisions.explaining import explain
from approvals.decisions.spending import asking_facts, spent_since
from approvals.models import Reason
from merchants.errors import invalid_field
from merchants.models import Member
from merchants.money import Money
from paypal_gateway.connections import active_connection
from policy import vocabulary as v
from policy.evaluator import Item, Verdict, evaluate, horizon
from policy.language import Policy

_ORDINARY: dict[v.Fact, v.Value] = {
    v.REPEAT: False,
    v.PAYMENT_AGE: 0,
    v.REFUNDED_SHARE: 100 * v.PERCENT,
    v.CUSTOMER_REFUNDS: 0,
    v.PAYEE_LISTED: True,
    v.HAS_INVOICE_REF: True,
}


@dataclass(frozen=True, kw_only=True)
class Trial:
    verdict: Verdict
    reasons: list[Reason]
    facts: v.Facts  # All that was judged, with what was assumed.


def try_request(draft: Policy, *, member: Member, tool: str, facts: v.Facts) -> Trial:
    """Facts that the tool lacks are ignored. Those left out are an ordinary request's by `member`.

    Limits count what the shop has really spent. The fixed checks need a real payment, so they are not made.
    """
    profile = next((one for one in VOCABULARY.writes if one.name == tool), None)
    if profile is None:
        raise invalid_field("tool", _("There is no such tool."), code="unknown_tool")
    amount = facts.get(v.AMOUNT.name)
    if v.AMOUNT not in profile.facts:
        amount = None
    elif not isinstance(amount, Money) or amount.minor <= 0:
        raise invalid_field(v.AMOUNT.name, _("Give an amount above zero."))

    now, zone = timezone.now(), member.shop.zone
    ordinary = _ORDINARY | ({v.RUNNING_TOTAL: amount} if amount else {})
    names = {fact.name for fact in (*profile.facts, *v.OF_EVERY_REQUEST)}
    assumed = {**{fact.name: value for fact, value in ordinary.items()}, **asking_facts(member, now)}
    judged = {name: _folded(value) for name, value in {**assumed, **facts}.items() if name in names}
    effect = facts["effect"] if facts.get("effect") in profile.effects else max(profile.effects)
    items = [Item(amount=amount, facts=judged | {"tool": tool, "effect": effect})]

    start = horizon(draft, items, now=now, zone=zone)
    spent = spent_since(start, environment=active_connection().environment) if start else []
    verdict = evaluate(draft, items, spent=spent, now=now, zone=zone)
    return Trial(verdict=verdict, reasons=list(explain(verdict, items)), facts=items[0].facts)


def _folded(value: v.Value) -> v.Value:
    return value.strip().lower() if isinstance(value, str) else value
