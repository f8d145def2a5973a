"""Each item of a batch held against the payee list, earlier payouts and the shop's buyers. It writes nothing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from approvals import states
from approvals.catalogue.base import Line
from approvals.catalogue.payouts import findings
from approvals.catalogue.payouts.arguments import ItemArguments, PayoutArguments
from approvals.catalogue.payouts.directory import Directory
from approvals.catalogue.payouts.findings import Finding, payments_in_words
from approvals.catalogue.payouts.history import Earlier, History
from approvals.catalogue.payouts.spelling import invoice_key, is_same_invoice, without_gaps
from approvals.erased import alias_of, aliases_on
from approvals.models import Action
from approvals.states import State
from merchants.digests import stable_digest
from merchants.models import Payee
from merchants.money import Money
from merchants.text import fold, mailbox
from paypal_gateway.models import Connection, Payment
from paypal_gateway.search import buyers_among
from policy.language import Decision
from policy.vocabulary import Value

RECENT_BUYER_FOR = timedelta(days=180)  # As long as a buyer can dispute a payment.
NEW_ADDRESS_FOR = timedelta(days=14)
_CLEARED = states.WORKING | {State.AWAITING_RELEASE}


@dataclass(frozen=True, kw_only=True)
class ItemReview:
    line: Line
    payee: Payee | None
    findings: Sequence[Finding]
    earlier: Sequence[Earlier]  # Other requests' payments of its invoice.


def review(connection: Connection, arguments: PayoutArguments, *, action: Action | None = None) -> list[ItemReview]:
    """By position, in a fixed number of queries. `action` is the batch's own, once it has one."""
    batch = _Batch(connection, arguments, action)
    return [batch.review(position) for position in range(len(arguments.items))]


def payee_digest(text: str) -> str:
    """Keyed, so that the facts and the log hold no address."""
    return stable_digest("payee", text)[:32]


def listing_mark(address: str, payee: Payee | None) -> str:
    """For `Assessment.seen`. It changes with anything that the list says of the address."""
    listing = (payee.pk, payee.name, payee.category, payee.merchant_category_code) if payee else None
    return f"payee:{payee_digest(repr((address, listing)))}"


def recent_buyers(connection: Connection, addresses: Collection[str]) -> set[str]:
    """An address is among them if its mailbox is, even once that buyer has been erased."""
    since, environment = timezone.now() - RECENT_BUYER_FOR, connection.environment
    aliases = aliases_on(Payment.objects.filter(connection__environment=environment, created_at__gte=since))
    erased = {address for address in addresses if aliases and alias_of(mailbox(address)) in aliases}
    return erased | buyers_among(addresses, environment=environment, since=since)


class _Batch:
    """Its items must be reviewed in order, since each is held against those before it."""

    def __init__(self, connection: Connection, arguments: PayoutArguments, action: Action | None) -> None:
        self.action, self.items, self.amounts = action, arguments.items, arguments.amounts
        self.now, self.directory = timezone.now(), Directory()
        self.history = History(connection, self.items, self.directory, action)
        self.buyers = recent_buyers(connection, {item.recipient for item in self.items})
        self.totals: Counter[str] = Counter()
        for item, amount in zip(self.items, self.amounts, strict=True):
            self.totals[self.directory.identity(item.recipient)] += amount.minor
        self.by_invoice: dict[tuple[str, str], dict[str, list[tuple[int, Money]]]] = defaultdict(dict)
        self.by_amount: dict[tuple[str, Money], list[tuple[int, Money]]] = defaultdict(list)

    def review(self, position: int) -> ItemReview:
        item, amount = self.items[position], self.amounts[position]
        identity, key = self.directory.identity(item.recipient), invoice_key(item.invoice_ref)
        payee = self.directory.listed.get(item.recipient)
        requests = self._ahead(item, self.history.of_invoice(identity, key))
        earlier = [one for one in requests if one.counts]
        spellings = self.by_invoice[identity, without_gaps(key)]
        in_batch = [one for other, same in spellings.items() if is_same_invoice(key, other) for one in same]

        found = list(_repeats(item, earlier, in_batch))
        if not found:
            same_amount = self.history.of_amount(identity, amount), self.by_amount[identity, amount]
            if any(same_amount):
                found.append(Finding("same_amount", findings.SAME_AMOUNT(earlier=payments_in_words(*same_amount))))
            if requests:
                found.append(Finding("also_waiting", findings.ALSO_WAITING()))
        found += self._scams(item.recipient, payee)
        if item.category and payee and fold(item.category) != fold(payee.category):
            found.append(Finding("other_category", findings.OTHER_CATEGORY()))
        found.sort(key=lambda finding: finding.then is Decision.ALLOW)
        spellings.setdefault(key, []).append((position, amount))
        self.by_amount[identity, amount].append((position, amount))

        paid = self.history.total_today(identity, amount.currency)
        facts: dict[str, Value] = {
            "payee": payee_digest(identity),
            "payee_listed": payee is not None,
            "has_invoice_ref": bool(key),
            "running_total": paid + Money(self.totals[identity], amount.currency),
        }
        known = {
            "category": payee.category.lower() if payee else "",
            "merchant_category_code": payee.merchant_category_code if payee else "",
            "findings": " ".join(finding.code for finding in found),  # No rule can name it: it is for the card.
        }
        facts |= {name: value for name, value in known.items() if value}
        line = Line(amount=amount, facts=facts, payee=mailbox(item.recipient), invoice_key=key)
        return ItemReview(line=line, payee=payee, findings=found, earlier=earlier)

    def _ahead(self, item: ItemArguments, requests: list[Earlier]) -> list[Earlier]:
        """A first instalment that was cleared is not undone by a later one, whose approver was shown it."""
        if self.action and self.action.state in _CLEARED and not item.part_payment:
            return [one for one in requests if one.asked_at <= self.action.created_at]
        return requests

    def _scams(self, address: str, payee: Payee | None) -> Iterator[Finding]:
        if address in self.buyers:
            yield Finding("recent_buyer", findings.RECENT_BUYER())
        if payee is None and mailbox(address) in self.directory.former:
            yield Finding("address_changed", findings.FORMER_ADDRESS())
        elif self.directory.imitated_by(address):
            yield Finding("look_alike", findings.LOOK_ALIKE())
        elif payee and payee.address_changed_at and payee.address_changed_at > self.now - NEW_ADDRESS_FOR:
            yield Finding("address_changed", findings.ADDRESS_CHANGED(at=payee.address_changed_at))


def _repeats(item: ItemArguments, earlier: list[Earlier], in_batch: list[tuple[int, Money]]) -> Iterator[Finding]:
    if item.part_payment and (earlier or in_batch):
        yield Finding("part_payment", findings.PART_PAYMENT(earlier=payments_in_words(earlier, in_batch)))
    elif earlier:
        yield Finding("paid_before", findings.PAID_BEFORE(earlier=payments_in_words(earlier, ())))
    elif in_batch:
        yield Finding("paid_before", findings.TWICE_IN_BATCH(number=in_batch[0][0] + 1))
