"""These commit for real, since SQLite rewrites its file only outside a transaction and pg_dump sees only commits."""

import io
import json
from uuid import UUID

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from approvals.attaching import attach
from approvals.models import Action, Movement, Task
from audit.verifier import verify_export
from paypal_gateway.models import Dispute, HeldDelivery, Invoice, Order, Payment, Payout, Shipment, Subscription
from tests.back_office.billing import done, read, usd
from tests.back_office.disputes import PDF, PNG, hear_of, upload
from tests.back_office.payouts import COURIER, item, pay, with_payees
from tests.cast import codes
from tests.erasure.columns import classified
from tests.erasure.support import (
    ADDRESS,
    BUYER,
    IN_ARABIC,
    NAME,
    STREET,
    columns_with_traces,
    erase,
    plan_for,
    traces_on_disk,
)
from tests.pages.visitor import Visitor
from tests.paypal_gateway.support import reconnect
from tests.people.browsing import PASSWORD
from tests.reports.books import catch_up, statement, synced, table
from tests.workers import work

pytestmark = pytest.mark.django_db(transaction=True)

PER_CUSTOMER = """
version: 1
currencies: [USD]
rules:
  - {id: third-time, when: {tool: create_refund, customer_refunds: {at_least: 2}}, then: needs_approval}
  - {id: the-rest, when: {}, then: allow}
limits:
  - {id: per-customer, when: {tool: create_refund}, per: customer, window: 7d, max: 30 USD, then: deny}
"""


def close(cast, dispute):
    cast.paypal.post(f"disputes/{dispute}/resolve", outcome="RESOLVED_SELLER_FAVOUR")
    hear_of(cast, dispute)


def furnish(cast, clock):
    """The customer in every place that one can be, and the ids of what shows them."""
    cart = [{"name": f"A mug for {NAME}", "unit_amount": "250.00", "quantity": 1}]
    sale = cast.sale(note=f"Leave it at {STREET}", custom_id=ADDRESS, invoice_id="WC-1042", items=cart, **BUYER)
    disputed = cast.sale("80.00", payer_name=IN_ARABIC, payer_email=ADDRESS.upper())

    terms = {"capture_id": sale, "reason": f"Lost on the way to {STREET}", "note_to_payer": "Sorry, Zuleika"}
    body = {"tool": "create_refund", "arguments": terms | usd("120.00")}
    refund = cast.clerk.post("actions", body, Idempotency_Key=f"refund-{ADDRESS}").json()
    with cast.scope():
        photo = SimpleUploadedFile("label.png", PNG + STREET.encode())
        attach(member=cast.clerk.member, action_id=UUID(refund["id"]), sent=[photo])
    cast.manager.does("ask", refund, reason="Is that Quince Wharf?")
    cast.clerk.does("answer", refund, reason=STREET)
    cast.manager.does("offer", refund, amount="80.00", reason="Enough for Zuleika")
    cast.manager.does("approve", refund, reason="Mrs Qabbani rang")
    done(cast, "create_shipment_tracking", capture_id=sale, tracking_number="QUINCE123")

    dispute = hear_of(cast, cast.paypal.dispute(disputed, message=f"I live at {STREET}"))
    done(cast, "send_dispute_message", dispute_id=dispute, message=f"مرحبا {IN_ARABIC}")
    cast.paypal.escalate_dispute(dispute)
    hear_of(cast, dispute)
    proof = {"tracking_number": "QUINCE456", "files": [upload(cast.clerk, "Qabbani.pdf", PDF + NAME.encode()).json()]}
    done(cast, "provide_dispute_evidence", dispute_id=dispute, evidence_type="PROOF_OF_FULFILLMENT", **proof)
    close(cast, dispute)

    invoice = done(cast, "create_invoice", description=f"Delivery to {STREET}", recipient=ADDRESS, **usd("9.00"))
    done(cast, "send_invoice", invoice_id=invoice["paypal_id"], note="Thank you, Zuleika")
    cast.mirror(cast.paypal.pay_invoice(invoice["paypal_id"], **BUYER))
    hear_of(cast, invoice["paypal_id"], Invoice)
    order = done(cast, "create_order", description=f"To {STREET}", buyer_email=ADDRESS, **usd("9.00"))
    club = {"account": "candles", "product": "Club", "plan": "Monthly", **usd("5.00")}
    subscription = hear_of(cast, cast.paypal.post("subscriptions", **club, **BUYER)["subscription_id"], Subscription)
    done(cast, "cancel_subscription", subscription_id=subscription)
    items = [item(ADDRESS, "4.00", "G-1", purpose=STREET), item(COURIER, "6.00", "C-1", purpose=f"{NAME}, {STREET}")]
    batch = pay(cast.clerk, *items)
    cast.owner.does("approve", batch)
    clock.run(4)

    turn = cast.clerk.post("chat", {"message": "Find Qabbani"}).json()
    work()
    cast.clerk.post("chat", {"message": "hello", "customer_text": STREET, "conversation": turn["conversation"]})
    work()
    Visitor(cast.clerk).opens("payments", {"q": "zuleika"})
    with cast.scope():
        own = {"shop": cast.shop, "issued_by": cast.owner.member, "agent": cast.enlist().agent}
        Task.objects.create(instruction=f"Send flowers to {NAME}", **own)
        event = json.dumps({"resource": {"id": sale, "shipping": STREET}}).encode()
        held = {"shop": cast.shop, "connection": cast.connection, "signature": {}, "expires_at": timezone.now()}
        HeldDelivery.objects.create(body=event, **held)
    records = {"disputes": dispute, "invoices": invoice["paypal_id"], "subscriptions": subscription, "tracking": sale}
    records |= {"checkouts": order["paypal_id"], "payouts": cast.clerk.sees(batch)["paypal_id"]}
    return sale, body, records


def figures(cast):
    with cast.scope():
        movements = list(Movement.objects.order_by("pk").values_list("amount_minor", "state", "sent_at", "facts"))
        states = list(Action.objects.order_by("pk").values_list("state", "terms_hash"))
    rows = [(row["paypal_id"], row["net"], row["action_id"], row["approved_by"]) for row in table(cast)]
    return movements, states, rows, statement(cast)["currencies"], cast.paypal.ledger()


def test_afterwards_a_dump_holds_neither_name_nor_address_and_everything_still_works(candles, clock, tmp_path):
    if connection.vendor == "sqlite":
        # As most builds have it: what is deleted stays in the file.
        connection.cursor().execute("PRAGMA secure_delete=OFF")
    other = with_payees(candles).sale("500.00", payer_name="Omar Nasser", payer_email="omar@buyers.example")
    others = done(candles, "create_refund", capture_id=other, reason="Cracked", **usd("2.00"))
    kept_chat = candles.clerk.post("chat", {"message": "Find Omar"}).json()
    sale, refund, records = furnish(synced(candles, clock), clock)
    catch_up(clock)
    checkpoint, before = candles.owner.get("audit/checkpoint").content, figures(candles)
    holding = columns_with_traces()
    assert {classified()[column] for column in holding} == {"erased"}
    assert len(holding) > 35
    assert {"zuleika", "zq.home", "quince"} <= traces_on_disk(tmp_path)

    plan = plan_for(candles, "qabbani")
    assert not plan.all(id="waiting"), plan.text
    counts = {part.attributes["data-part"]: int(part.one("strong").text) for part in plan.all(data_part=True)}
    assert [counts[part] for part in ("payments", "conversations", "files")] == [4, 1, 2]
    assert "The customer has been erased." in erase(candles, "qabbani").text
    work()
    assert (columns_with_traces(), traces_on_disk(tmp_path)) == (set(), set())

    (entry,) = candles.log("customer.erased")
    assert (entry.actor["name"], entry.data["erased"]) == (candles.owner.member.name, counts)
    assert all(one.actor.get("name", "Tillguard") for one in candles.log())
    verify_export(io.BytesIO(candles.owner.get("audit/export.jsonl").getvalue()), kept=[checkpoint])
    assert figures(candles) == before
    assert "WC-1042" in {row["order_number"] for row in table(candles)}
    assert read(candles, "get_capture", capture_id=other)["third_party"]["payer_name"] == "Omar Nasser"
    assert candles.clerk.sees(others)["arguments"]["reason"] == "Cracked"
    assert candles.clerk.get(f"chat/{kept_chat['id']}").status_code == 200

    owner, actions = Visitor(candles.owner), candles.owner.get("actions").json()["results"]
    paths = ["payments?q=Qabbani", f"payments/{sale}", "audit", "overview", "statement", "requests", "chat"]
    paths += [f"records/{area}{end}" for area, one in records.items() for end in ("", f"/{one}")]
    paths += [f"actions/{one['id']}" for one in actions] + [f"audit/actions/{actions[-2]['id']}"]
    for path in paths:
        page = owner.opens(path)
        assert (path, page.status, "cannot be read" in page.text) == (path, 200, False)
    assert all(candles.owner.get(f"audit/export.{kind}").getvalue() for kind in ("csv", "xlsx"))

    # What was done once is not done again.
    assert candles.clerk.post("actions", refund, Idempotency_Key=f"refund-{ADDRESS}").status_code == 409
    again = pay(candles.clerk, item(ADDRESS, "4.00", "G-1"))
    assert {"recent_buyer", "paid_before"} <= set(codes(again)), again["reasons"]
    alias = next(one for one in actions if one["tool"] == "create_payout")["arguments"]["items"][0]["recipient"]
    to_nobody = {"tool": "create_payout", "arguments": {"currency": "USD", "items": [item(alias, "4.00")]}}
    assert candles.clerk.post("actions", to_nobody, Idempotency_Key="alias").status_code == 400
    erase(candles, ADDRESS)

    # A fresh read before a refund, an event, a look-up, and new credentials that read everything again.
    done(candles, "create_refund", capture_id=sale, **usd("1.00"))
    candles.paypal.refund_in_dashboard(sale, "3.00")
    catch_up(clock)
    hear_of(candles, records["disputes"])
    assert not columns_with_traces()
    reconnect(candles)
    synced(candles, clock)
    for area, model in {"payouts": Payout, "checkouts": Order, "tracking": Shipment, "disputes": Dispute}.items():
        hear_of(candles, records[area], model)
    candles.mirror(sale)
    with candles.scope():
        assert Payment.objects.filter(paypal_id=sale).count() == 2
    assert not columns_with_traces()


def test_limits_still_know_them_and_only_what_they_do_later_brings_their_name_back(candles, souq, clock):
    candles.owner.set_policy(PER_CUSTOMER)
    first, second, unread = candles.sale(**BUYER), candles.sale(**BUYER), candles.paypal.sell(**BUYER)
    namesake = candles.sale(payer_name=NAME, payer_email="another@buyers.example")
    elsewhere = souq.sale(**BUYER)
    for _ in range(2):
        done(candles, "create_refund", capture_id=first, **usd("10.00"))
    erase(candles, ADDRESS)
    clock.jump(seconds=5)
    candles.mirror(unread)
    later = candles.sale(**BUYER)

    def name_on(sale, cast=candles):
        return read(cast, "get_capture", capture_id=sale)["third_party"]["payer_name"]

    assert [name_on(one) for one in (first, unread, later, namesake)] == ["", "", NAME, NAME]
    assert name_on(elsewhere, souq) == NAME
    for sale in (second, unread, later):
        assert {"third-time", "per-customer"} <= set(codes(candles.clerk.refund(sale, "11.00")))
    assert candles.clerk.refund(namesake, "11.00")["decision"] == "allow"

    dispute = hear_of(candles, candles.paypal.dispute(second, message="It never came"))
    assert read(candles, "get_dispute", dispute_id=dispute)["third_party"]["messages"][0]["text"] == "It never came"
    assert name_on(second) == ""


def test_what_has_not_ended_waits_and_the_password_is_asked_again(candles, clock):
    free, refunding, disputed = (candles.sale(**BUYER) for _ in range(3))
    waiting = candles.clerk.refund(refunding, "120.00", reason=f"For {NAME}")
    dispute = hear_of(candles, candles.paypal.dispute(disputed, message=STREET))
    candles.owner.member.user.set_password(PASSWORD)
    candles.owner.member.user.save()

    owner = Visitor(candles.owner)
    (link,) = (one for one in owner.opens(f"payments/{free}").all("a") if one.text == "Erase this customer")
    plan = owner.opens(link.attributes["href"])
    links = [one.attributes["href"] for one in plan.one(id="waiting").all("a")]
    assert links == [f"/s/candles/actions/{waiting['id']}", f"/s/candles/records/disputes/{dispute}"]
    assert [owner.submits(plan.one(id="erase"), **typed).status for typed in ({}, {"proof": "wrong"})] == [403, 403]
    assert not candles.log("customer.erased")
    assert "except for what has to wait" in owner.submits(plan.one(id="erase"), proof=PASSWORD).text
    assert owner.submits(plan.one(id="erase")).status == 409
    assert [owner.opens("erasure", asked).status for asked in ({"record": "NOPE"}, {"address": "@"})] == [404, 404]

    candles.manager.does("approve", waiting)
    work()
    assert candles.paypal.refunded() == ["120.00"]
    assert candles.clerk.sees(waiting)["arguments"]["reason"] == f"For {NAME}"
    shown = [read(candles, "get_capture", capture_id=one)["third_party"] for one in (free, refunding, disputed)]
    assert [one["payer_name"] for one in shown] == ["", NAME, NAME]

    close(candles, dispute)
    erase(candles, NAME)
    assert not columns_with_traces()
    assert [entry.data["code"] for entry in candles.log("customer.erased")] == ["in_part", "in_full"]


def test_a_buyer_who_is_a_payee_or_takes_a_clerks_name_erases_neither(candles, clock):
    clerk = candles.clerk.member.name
    sale = with_payees(candles).sale(payer_name=clerk, payer_email=COURIER)
    done(candles, "create_refund", capture_id=sale, **usd("1.00"))
    payout = pay(candles.clerk, item(COURIER, "6.00", "C-1", purpose="Parcels"))
    candles.owner.does("approve", payout)
    clock.run(4)

    assert "on the payee list" in plan_for(candles, COURIER).text
    assert "has been erased" in erase(candles, COURIER).text
    assert read(candles, "get_capture", capture_id=sale)["third_party"]["payer_name"] == ""
    assert candles.clerk.sees(payout)["arguments"] == payout["arguments"]
    proposals = candles.log("action.proposed")
    assert [entry.actor["name"] for entry in proposals] == [clerk, clerk]
    assert proposals[-1].data["arguments"] == payout["arguments"]
