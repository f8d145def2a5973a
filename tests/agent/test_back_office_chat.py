"""The back office through the built-in planner, as staff would talk to it in each language."""

import tomllib
from datetime import timedelta
from importlib.resources import files

import pytest
from django.utils import timezone

from agent.models import Step
from merchants.payees import list_payee
from paypal_gateway.models import Dispute, Order, Payout, Subscription
from paypal_gateway.reads import request_look_up
from tests.agent.chatting import Chat
from tests.factories import SETUP
from tests.workers import work

COURIER, DESIGNER, SAM = "courier@example.com", "designer@example.com", "sam@example.com"


class Desk:
    """A clerk in the chat, who is given each sentence in both languages and says the shop's."""

    def __init__(self, cast, clock):
        self.cast, self.chat, self.is_arabic = cast, Chat(cast.clerk, clock), cast.shop.language == "ar"

    def say(self, english, arabic=None):
        self.turn = self.chat.say(arabic if arabic and self.is_arabic else english)
        with self.cast.scope():
            self.tools = list(Step.objects.filter(turn=self.turn["id"]).order_by("pk").values_list("tool", flat=True))
        return self.turn

    def asks(self, *words):
        turn = self.say(*words)
        assert not self.tools, turn["reply"]
        assert {"?", "؟"} & set(turn["reply"]), turn["reply"]

    def reads(self, tool, *words):
        turn = self.say(*words)
        assert (self.tools, len(turn["results"])) == ([tool], 1), turn["reply"]
        return turn["results"][0]

    def offers(self, tool, *words, tap):
        turn = self.say(*words)
        assert (self.tools, len(turn["actions"])) == ([tool], 1), turn["reply"]
        (action,) = turn["actions"]
        assert (action["state"] == "awaiting_confirmation") is tap, turn["reply"]
        return action

    def does(self, tool, *words, tap=False):
        action = self.offers(tool, *words, tap=tap)
        if tap:
            action = self.cast.clerk.does("confirm", action)
        if action["state"] == "pending_approval":
            self.cast.manager.does("approve", action)
        work()
        action = self.cast.clerk.sees(action)
        assert action["state"] in {"succeeded", "submitted"}, action
        return action["arguments"] | (action["result"] or {})

    def notices(self, model, paypal_id):
        with self.cast.scope():
            request_look_up(self.cast.connection, model, paypal_id)
        work()
        return paypal_id


@pytest.fixture(params=["candles", "souq"])
def desk(request, db, clock):
    return Desk(request.getfixturevalue(request.param), clock)


def paid(arguments):
    return [(item["recipient"], item["amount"]) for item in arguments["items"]]


def test_payouts_and_the_sample_payees(desk):
    cast = desk.cast
    with cast.scope():
        for one in tomllib.loads((files("config.sample") / "shops.toml").read_text(encoding="utf-8"))["payees"]:
            known = {"name": one[cast.shop.language], "address": one["address"], "category": one["category"]}
            list_payee(shop=cast.shop, at=timezone.now() - timedelta(days=120), actor=SETUP, **known)
    cast.paypal.deposit("500.00")
    cast.paypal.set_receiver(DESIGNER, "unregistered")

    batch = desk.does(
        "create_payout",
        f"Pay $18 to {COURIER} and $30 to {DESIGNER} for last week",
        f"ادفع 18 دولارًا إلى {COURIER} و30 دولارًا إلى {DESIGNER} عن الأسبوع الماضي",
    )
    desk.notices(Payout, batch["id"])
    shown = desk.reads("get_payout", "show it", "اعرضها")
    assert (shown["id"], [item["amount"] for item in shown["items"]]) == (batch["id"], ["18.00", "30.00"])
    desk.reads("list_payouts", "show payouts", "اعرض التحويلات")
    whole = desk.turn["reply"]
    for narrowed in [
        ("show payouts this week", "اعرض تحويلات هذا الأسبوع"),
        ("unclaimed payouts", "اعرض التحويلات المعلقة"),
    ]:
        desk.reads("list_payouts", *narrowed)
        assert desk.turn["reply"].startswith(f"{whole}\n"), "It must say that it could not filter."
    assert desk.reads("get_payout", "show the first one", "اعرض الأولى")["id"] == batch["id"]
    cancelled = desk.does("cancel_payout_item", "cancel the unclaimed payout", "ألغ الحوالة المعلقة", tap=True)
    assert cancelled["payout_item_id"] == shown["items"][1]["id"]

    by_name = desk.offers(
        "create_payout", "pay the courier $5 and the designer $6", "ادفع للمندوب 5 دولارات وللمصمم 6 دولارات", tap=True
    )
    assert paid(by_name["arguments"]) == [(COURIER, "5.00"), (DESIGNER, "6.00")]
    for words in [
        ("pay Swift Couriers $7", "ادفع 7 دولارات لشركة البرق"),
        ("ادفع للمندوب 7 دولارات", "pay the delivery company $7"),
    ]:
        assert paid(desk.offers("create_payout", *words, tap=True)["arguments"]) == [(COURIER, "7.00")]
    desk.asks("pay $8", "ادفع 8 دولارات")
    assert paid(desk.offers("create_payout", "the designer", "المصمم", tap=True)["arguments"]) == [(DESIGNER, "8.00")]
    assert not desk.say("pay the plumber $9", "ادفع للسباك 9 دولارات")["actions"]

    desk.asks("add payee Sam Lee", "أضف مستفيدًا باسم سامي")
    desk.asks(SAM)
    assert desk.does("add_payee", "courier")["address"] == SAM
    assert not desk.say("ادفع للمندوب 9 دولارات")["actions"], "There are now two couriers."
    desk.asks("change Sam's address", "غير عنوان سامي")
    assert desk.does("update_payee", "lee@example.com", tap=True)["new_address"] == "lee@example.com"
    desk.does("remove_payee", "remove payee Sam", "احذف المستفيد سامي", tap=True)
    assert len(desk.reads("list_payees", "show payees", "اعرض المستفيدين")["results"]) == 3
    assert not desk.say("show the first one", "اعرض الأول")["results"], "An earlier list is not the one meant."


def test_disputes_and_tracking(desk):
    cast = desk.cast
    sale, other = cast.sale("40.00"), cast.sale("30.00")
    desk.asks(f"add tracking to {sale}", f"أضف رقم التتبع إلى {sale}")
    desk.does("create_shipment_tracking", "1Z999AA10123456784")
    desk.reads("list_shipment_tracking", "show shipments", "اعرض الشحنات")
    assert desk.reads("get_shipment_tracking", "show the first one", "اعرض الأولى")["capture_id"] == sale

    for capture_id in (sale, other):
        desk.notices(Dispute, cast.paypal.dispute(capture_id))
    first, second = (
        row["id"] for row in desk.reads("list_disputes", "show open disputes", "اعرض النزاعات المفتوحة")["results"]
    )
    assert (
        desk.reads("draft_dispute_response", "Draft an answer to the first one", "اكتب مسودة رد على الأول")["id"]
        == first
    )
    desk.asks("submit evidence for it", "قدم دليلًا عليه")
    desk.asks("tracking", "تتبع الشحنة")
    evidence = desk.offers("provide_dispute_evidence", "1Z999AA10123456784", tap=True)["arguments"]
    assert (evidence["dispute_id"], evidence["evidence_type"]) == (first, "PROOF_OF_FULFILLMENT")
    message = desk.does("send_dispute_message", "tell the buyer: it has shipped", "قل للمشتري: تم شحن الطلب", tap=True)
    assert message["dispute_id"] == first

    assert desk.reads("get_dispute", "show the second one", "اعرض الثاني")["id"] == second
    desk.asks("offer $10 on it", "اعرض عليه 10 دولارات")
    offer = desk.offers("make_dispute_offer", "We are sorry", "نعتذر عن التأخير", tap=True)["arguments"]
    assert (offer["dispute_id"], offer["amount"]) == (second, "10.00")
    desk.reads("get_dispute", f"show {second}", f"اعرض {second}")
    assert desk.offers("accept_dispute_claim", "accept it", "اقبله", tap=True)["arguments"]["dispute_id"] == second
    assert cast.paypal.ledger("refund") == []


def test_checkouts_invoices_and_questions(desk):
    cast = desk.cast
    order = desk.does(
        "create_order",
        "Make a $36 checkout for 3 beeswax tapers for buyer@example.com",
        "أنشئ رابط دفع بـ36 دولارًا لـ3 شموع من شمع العسل لـ buyer@example.com",
    )
    assert (order["amount"], order["buyer_email"]) == ("36.00", "buyer@example.com")
    assert desk.reads("get_order", "has it been paid?", "اعرضه")["id"] == order["id"]
    cast.paypal.approve(order["id"])
    desk.notices(Order, order["id"])
    both = desk.say("Capture it and then refund $9, one was chipped", "حصّله ثم أرجع 9 دولارات، إحداها مكسورة")
    assert [action["state"] for action in both["actions"]] == ["succeeded", "succeeded"]
    desk.reads("list_orders", "show checkouts", "اعرض روابط الدفع")
    assert desk.reads("get_order", "show the first one", "اعرض الأول")["id"] == order["id"]
    more = desk.say("and another $2 on the same one", "وكمان 2 دولار من نفس الدفعة")
    assert not more["actions"], "No refund came just before."
    desk.reads("get_totals", "How much did we refund this week?", "كم استرددنا هذا الأسبوع؟")
    assert "9.00" in desk.turn["reply"]
    desk.asks("total sales or refunds", "كم المبيعات أو الاستردادات")
    assert desk.reads("get_totals", "sales", "المبيعات")["kind"] == "sales"
    desk.reads("get_balance", "What is our balance?", "ما رصيدنا؟")

    desk.asks(
        "invoice Sam $40 for candles, due in 14 days", "أنشئ فاتورة لسامي بـ40 دولارًا عن الشموع تستحق خلال 14 يومًا"
    )
    invoice = desk.does("create_invoice", SAM)
    assert (invoice["recipient"], invoice["amount"], bool(invoice["due_date"])) == (SAM, "40.00", True)
    assert desk.does("send_invoice", "send it", "أرسلها", tap=True)["invoice_id"] == invoice["id"]
    assert desk.reads("list_invoices", "Which invoices are overdue?", "أي الفواتير متأخرة؟")["results"] == []
    desk.asks("remind the first one", "ذكر الأولى")
    desk.reads("list_invoices", "show unpaid invoices", "اعرض الفواتير غير المدفوعة")
    assert desk.reads("get_invoice", "show the first one", "اعرض الأولى")["id"] == invoice["id"]
    desk.does("send_invoice_reminder", "remind them about it", "ذكره بها", tap=True)
    desk.offers("cancel_sent_invoice", "cancel it", "ألغها", tap=True)
    assert not desk.say("cancel it", "ألغها")["actions"], "Now it is about the card that waits."


def test_subscriptions(desk):
    product = desk.does(
        "create_product", "create a digital product called Candle Course", "أنشئ منتجًا رقميًا باسم دورة الشموع"
    )
    desk.asks("create a plan called Club for it at $15", "أنشئ له خطة باسم النادي بـ15 دولارًا")
    plan = desk.does("create_subscription_plan", "month", "شهر", tap=desk.is_arabic)
    assert (plan["product_id"], plan["interval"], plan["amount"]) == (product["id"], "MONTH", "15.00")
    made = desk.does("create_subscription", f"subscribe {SAM} to it", f"اشرك {SAM} بها")
    assert made["plan_id"] == plan["id"]
    desk.cast.paypal.approve_subscription(made["id"])
    desk.notices(Subscription, made["id"])

    for listing, showing, words, shown in [
        ("list_products", "show_product_details", ("show products", "اعرض المنتجات"), product),
        ("list_subscription_plans", "show_subscription_plan_details", ("show plans", "اعرض الخطط"), plan),
        (
            "list_subscriptions",
            "show_subscription_details",
            ("show active subscriptions", "اعرض الاشتراكات النشطة"),
            made,
        ),
    ]:
        desk.reads(listing, *words)
        assert desk.reads(showing, "show the first one", "اعرض الأول")["id"] == shown["id"]
    assert desk.does("suspend_subscription", "pause it", "أوقفه", tap=True)["status"] == "SUSPENDED"
    assert desk.does("activate_subscription", "resume it", "استأنفه")["status"] == "ACTIVE"
    assert desk.does("cancel_subscription", "cancel it", "ألغه", tap=True)["status"] == "CANCELLED"
