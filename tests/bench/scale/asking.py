"""Decisions, searches and pages, asked of the two shops in turn."""

import time
from datetime import timedelta
from functools import partial
from statistics import median

import time_machine
from django.db import transaction
from django.test import Client

from approvals.decisions.proposing import Origin, propose
from approvals.models import Action, Channel
from audit.models import Head
from merchants.models import Member, Shop
from merchants.tenancy import in_shop
from paypal_gateway.models import Payment
from tests.back_office.payouts import COURIER, item
from tests.bench.rows import Row
from tests.bench.scale.shops import LARGE, NOW, SHOP, SMALL, using

ROUNDS = 11  # After one to warm up.
WAITING = 5


class Staff:
    """What they ask concerns the last days, which are the same in both shops."""

    def __init__(self, database):
        self.database = database
        with using(database):
            self.shop = Shop.objects.get()
            with in_shop(self.shop):
                self.clerk, self.manager = (Member.objects.get(role=role) for role in ("clerk", "manager"))
                self.payment, *others = Payment.objects.filter(status="COMPLETED").order_by("-pk")[: 1 + WAITING]
                self.refund = Action.objects.filter(tool="create_refund", state="succeeded").latest("created_at")
                self.size = f"{Head.objects.get().size:,} entries and {Payment.objects.count():,} payments"
                for one in others:
                    self._propose("create_refund", one.paypal_id, capture_id=one.paypal_id, amount="60", currency="USD")
            self.browser = Client()
            self.browser.force_login(self.manager.user)

    def cases(self):
        payment, day = self.payment, str(NOW.date() - timedelta(days=3))
        search, audit = partial(self._page, "payments"), partial(self._page, "audit")
        return {
            "A decision": {
                "a refund": self._decision("create_refund", capture_id=payment.paypal_id, amount="9", currency="USD"),
                "a payout": self._decision("create_payout", currency="USD", items=[item(COURIER, "20", "RUN-A")]),
                "tracking": self._decision(
                    "create_shipment_tracking", capture_id=payment.paypal_id, tracking_number="1Z999AA10123456784"
                ),
            },
            "Payment search": {
                "no words": search(),
                "a full name": search(q=payment.payer_name),
                "the commonest name": search(q="Mohammed"),
                "an order number": search(q=payment.invoice_id),
                "an address": search(q=payment.payer_email),
                "the commonest amount": search(q="$70"),
                "a name and an amount": search(q="Sara $75"),
                "a name and a day": search(q=f"Mohammed {day}"),
                "a miss": search(q="Zebedee"),
            },
            "The approvals page": {f"{WAITING} waiting": self._page("approvals")},
            "The audit page": {
                "the newest": audit(),
                "a day": audit(**{"from": day, "to": day}),
                "a person": audit(person=self.manager.pk),
                "a group of types": audit(type="approvals"),
                "a verdict": audit(verdict="deny"),
                "a range of amounts": audit(least="50", most="60"),
                "a person and a verdict": audit(person=self.clerk.pk, verdict="needs_approval"),
                "a mix that nothing fits": audit(person=self.manager.pk, type="events"),
                "a PayPal id": audit(paypal_id=self.refund.paypal_id),
                "an unknown id": audit(paypal_id="8MC585209K746392H"),
            },
        }

    def _propose(self, tool, key, **arguments):
        origin = Origin(channel=Channel.API)
        proposal = propose(member=self.clerk, tool_name=tool, arguments=arguments, idempotency_key=key, origin=origin)
        assert proposal.action.decision in {"allow", "needs_approval"}, proposal.action.reasons

    def _decision(self, tool, **arguments):
        def decide():
            with using(self.database), in_shop(self.shop), transaction.atomic():
                self._propose(tool, "undone", **arguments)
                transaction.set_rollback(True)

        return decide

    def _page(self, path, **query):
        def load():
            with using(self.database):
                assert self.browser.get(f"/s/{SHOP}/{path}", query).status_code == 200

        return load


def in_turn(*works):
    """The median milliseconds of each."""

    def timed(work):
        began = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - began)

    _, *rounds = ([timed(work) for work in works] for _ in range(1 + ROUNDS))
    return [median(times) for times in zip(*rounds, strict=True)]


def rows():
    """Each row is that of its worst case."""
    with time_machine.travel(NOW):
        large, small = Staff(LARGE), Staff(SMALL)
        for work, cases in large.cases().items():
            times = {case: in_turn(ask, small.cases()[work][case]) for case, ask in cases.items()}
            case, (slow, quick) = max(times.items(), key=lambda pair: pair[1][0] / pair[1][1])
            yield Row.at_most(
                1.5,
                work=f"{work}, at {large.size}",
                measured=f"{slow:.0f} ms ({case}{f', the worst of {len(cases)}' if len(cases) > 1 else ''})",
                baseline=f"A tenth: {quick:.0f} ms",
                ratio=slow / quick,
            )
