"""The shop's records other than payments: its currency, what kind an id is, and which records some words name."""

import re
from collections.abc import Iterable, Mapping

from django.db.models import Q

from agent.offline.trades import by_trade
from approvals.decisions.judging import compiled
from merchants.models import Payee
from merchants.text import fold
from paypal_gateway import models
from paypal_gateway.models import Connection, Mirrored
from paypal_gateway.search.names import are_one_name, bare, words_of
from policy.services import active_version

MODELS: dict[str, type[Mirrored]] = {
    "capture_id": models.Payment,
    "order_id": models.Order,
    "refund_id": models.Refund,
    "dispute_id": models.Dispute,
    "payout_batch_id": models.Payout,
    "payout_item_id": models.PayoutItem,
    "invoice_id": models.Invoice,
    "product_id": models.Product,
    "plan_id": models.Plan,
    "subscription_id": models.Subscription,
}
_NAMED_BY = {
    "invoice_id": ("number", "recipient", "recipient_name"),
    "product_id": ("name",),
    "plan_id": ("name",),
    "subscription_id": ("subscriber_name", "subscriber_email"),
}
_MOST_SEARCHED = 2000


def first_currency() -> str:
    return compiled(active_version()).currencies[0]


def kinds_of(paypal_ids: Iterable[str], connection: Connection) -> dict[str, str]:
    wanted = Q(connection=connection, paypal_id__in=(ids := set(paypal_ids)))
    found = ((kind, model.objects.filter(wanted)) for kind, model in MODELS.items() if ids)
    return {paypal_id: kind for kind, rows in found for paypal_id in rows.values_list("paypal_id", flat=True)}


def find_records(kind: str, words: str, connection: Connection) -> list[str]:
    newest = MODELS[kind].objects.filter(connection=connection).order_by("-created_at")[:_MOST_SEARCHED]
    rows = newest.values_list("paypal_id", *_NAMED_BY[kind]) if kind in _NAMED_BY else []
    return _best(words, {paypal_id: names for paypal_id, *names in rows})


def find_payees(words: str) -> list[str]:
    """Addresses. A trade or a category names a payee only when no name does."""
    payees = list(Payee.objects.all())
    by_name = {payee.address: (payee.name, payee.address.partition("@")[0]) for payee in payees}
    described = {one.address: [by_trade(" ".join([*by_name[one.address], one.category]))] for one in payees}
    return _best(words, by_name) or _best(by_trade(words), described)


def _best(words: str, names: Mapping[str, Iterable[str]]) -> list[str]:
    """Those that have exactly this name, or else those whose names hold every word."""
    wanted = _words(words)
    held = {key: [_words(name) for name in texts] for key, texts in names.items()}
    if exact := [key for key, texts in held.items() if wanted in texts]:
        return exact if wanted else []

    def holds(texts: list[list[str]], word: str) -> bool:
        return any(word == other or are_one_name(word, other) for text in texts for other in text)

    return [key for key, texts in held.items() if wanted and all(holds(texts, word) for word in wanted)]


def _words(text: str) -> list[str]:
    folded = fold(text)
    return [*map(bare, words_of(folded)), *re.findall(r"[0-9]+", folded)]
