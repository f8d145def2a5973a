"""Whatever people, PayPal and the clock do, in whatever order, the promises about money hold."""

import itertools
from collections import Counter, defaultdict
from datetime import timedelta
from decimal import Decimal

from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from approvals.execution.sweeper import sweep
from merchants.jobs.scheduling import Queue
from paypal_gateway.webhooks.events import Envelope, take_delivered
from tests.cast import Cast
from tests.stored_chain import verify_chain
from tests.workers import run_next, work

NEEDS_APPROVAL_OVER, CEILING, DAILY_CAP = 50, 150, 220
POLICY = f"""
version: 1
currencies: [USD]
rules:
  - {{id: ceiling, when: {{running_total: {{over: {CEILING} USD}}}}, then: deny}}
  - {{id: large, when: {{amount: {{over: {NEEDS_APPROVAL_OVER} USD}}}}, then: needs_approval}}
  - {{id: small, when: {{}}, then: allow}}
limits:
  - {{id: cap, when: {{effect: refund}}, window: 24h, max: {DAILY_CAP} USD, then: deny}}
"""
SALES = ("100.00", "200.00", "200.00")
FAULTS = [
    ("refund", "drop", {"when": "after"}),
    ("refund", "drop", {}),
    ("refund", "status", {"status": 500, "when": "after"}),
    ("refund", "status", {"status": 429}),
    ("refund", "unreadable", {}),
    ("refund", "pending", {}),
    ("refund", "forget_keys", {}),
    ("refund", "issue", {"issue": "REFUND_NOT_ALLOWED"}),
    ("get_order", "status", {"status": 503, "times": 3}),
]
amounts = st.sampled_from(["50.00", "50.01", "20.00", "90.00", "100.00"])
people = st.sampled_from(["manager", "clerk", "owner"])
any_one = st.integers(0, 50)
request = st.tuples(people, any_one, amounts, st.sampled_from([*FAULTS, None]))


def pick(things, number):
    return things[-1 - number % len(things)]


class Shop(RuleBasedStateMachine):
    slugs = (f"shop-{number}" for number in itertools.count())

    def __init__(self, simulator_url, clock, reached):
        super().__init__()
        self.clock, self.reached = clock, reached
        self.savepoint = transaction.savepoint()
        self.cast = Cast(simulator_url, next(self.slugs))
        self.paypal = self.cast.paypal
        self.cast.owner.set_policy(POLICY)
        self.sales = [self.cast.sale(SALES[0]), *map(self.paypal.sell, SALES[1:])]
        self.actions, self.asked_by, self.approved, self.ended = [], {}, set(), set()

    @initialize(requests=st.lists(request, min_size=5, max_size=8))
    def a_busy_morning(self, requests):
        for one in requests:
            self.ask(one)

    @rule(request=request)
    def ask(self, request):
        who, sale, amount, fault = request
        action = getattr(self.cast, who).refund(pick(self.sales, sale), amount)
        self.actions.append(action)
        self.asked_by[action["id"]] = who
        if fault:
            self.paypal.arm(*fault[:2], **fault[2])

    @rule(
        who=people,
        which=any_one,
        operation=st.sampled_from(["approve", "approve", "release", "resend", "reject", "cancel"]),
    )
    def click(self, who, which, operation):
        action = pick(self.actions, which)
        if getattr(self.cast, who).tries(operation, action).status_code == 200:
            if operation == "approve" and who not in {"clerk", self.asked_by[action["id"]]}:
                self.approved.add(action["id"])
            elif operation in {"reject", "cancel"}:
                self.ended.add(action["id"])

    @rule()
    def approve_all_that_wait(self):
        work()
        for which in range(len(self.actions)):
            self.click("manager", which, "approve")

    @rule(queues=st.lists(st.sampled_from([Queue.EXECUTOR, Queue.DECIDER]), min_size=1, max_size=4))
    def some_work(self, queues):
        for queue in queues:
            run_next(queue)

    @rule(seconds=st.sampled_from([10, 10, 2 * 3600, 6 * 3600, 25 * 3600]))
    def time_passes(self, seconds):
        self.clock.jump(seconds=seconds)
        sweep()
        work()

    @rule(sale=any_one)
    def refund_in_the_dashboard(self, sale):
        # Refused when too little is left, as at PayPal.
        self.paypal.http.post("refunds", json={"capture_id": pick(self.sales, sale), "amount": "30.00"})

    @rule(which=any_one, outcome=st.sampled_from(["complete", "fail"]))
    def a_pending_refund_ends(self, which, outcome):
        if pending := self.cast.owner.get("actions?state=submitted").json()["results"]:
            self.paypal.http.post(f"refunds/{pick(pending, which)['paypal_id']}/settle", json={"outcome": outcome})

    @rule(order=st.lists(any_one, min_size=1, max_size=4))
    def events_arrive(self, order):
        events = self.paypal.as_another_caller("/v1/notifications/webhooks-events?page_size=100")["events"]
        with self.cast.scope():
            for event in (pick(events, which) for which in order if events):
                take_delivered(self.cast.connection, Envelope.read(event), transmission_id=f"sent-{event['id']}")

    def paid(self):
        return [row for row in self.paypal.ledger("refund") if row.get("invoice_id")]

    @invariant()
    def nothing_moves_twice_or_on_other_terms(self):
        terms = {one["id"]: (one["arguments"]["capture_id"], one["arguments"]["amount"]) for one in self.actions}
        for row in self.paid():
            assert terms.pop(row["invoice_id"]) == (row["capture_id"], row["amount"])

    @invariant()
    def nothing_is_sent_without_a_grant(self):
        granted = {entry.subject for entry in self.cast.log("action.queued") if entry.actor["id"] == "guard"}
        for call in self.paypal.writes():
            assert call["request_id"] in granted
            assert (
                Decimal(call["body"]["amount"]["value"]) <= NEEDS_APPROVAL_OVER or call["request_id"] in self.approved
            )
        assert not self.ended & {row["invoice_id"] for row in self.paid()}

    @invariant()
    def no_balance_or_hard_limit_is_passed(self):
        # The simulator would refuse to pass a balance, so what counts is that it never has to.
        issues = {entry.data.get("paypal", {}).get("issue") for entry in self.cast.log("action.failed")}
        assert not issues & {"REFUND_AMOUNT_EXCEEDED", "CAPTURE_FULLY_REFUNDED"}

        first_sent = {entry.subject: entry.at for entry in self.cast.log("action.sent") if entry.data["attempt"] == 1}
        paid = [(first_sent[row["invoice_id"]], row["capture_id"], Decimal(row["amount"])) for row in self.paid()]
        by_sale = defaultdict(Decimal)
        for start, sale, amount in paid:
            by_sale[sale] += amount
            assert sum(more for at, _, more in paid if start <= at < start + timedelta(hours=24)) <= DAILY_CAP
        assert all(total <= CEILING for total in by_sale.values())

    @invariant()
    def the_chain_verifies(self):
        verify_chain(self.cast.shop.pk)

    def teardown(self):
        try:
            self.approve_all_that_wait()
            self.time_passes(10)
            self.paypal.recover()
            for _ in range(2):
                self.time_passes(16 * 60)
            paid = {row["invoice_id"] for row in self.paid()}
            for action in map(self.cast.owner.sees, self.actions):
                assert action["state"] not in {"checking", "queued", "executing"}
                assert (action["id"] in paid) == (action["state"] in {"succeeded", "submitted"})
            self.nothing_moves_twice_or_on_other_terms()
            self.nothing_is_sent_without_a_grant()
            self.no_balance_or_hard_limit_is_passed()
            self.reached.update(entry.type for entry in self.cast.log())
        finally:
            transaction.savepoint_rollback(self.savepoint)


def test_the_invariants_hold(db, simulator_url, clock, errors_logged):
    reached = Counter()
    quick = settings(
        max_examples=12,
        stateful_step_count=20,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )

    run_state_machine_as_test(lambda: Shop(simulator_url, clock, reached), settings=quick)

    # The runs must have got somewhere for the invariants to mean anything.
    assert {f"action.{event}" for event in ("approved", "denied", "uncertain", "succeeded")} <= set(reached)
