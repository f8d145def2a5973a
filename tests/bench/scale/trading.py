"""One hour of a shop's trade, played through the product, and the buyers who take part in its copies."""

import random
import uuid
from dataclasses import dataclass
from functools import lru_cache

from django.utils import timezone

from audit.models import Head
from merchants.models import Notification
from paypal_gateway.webhooks.events import Envelope, take_delivered
from tests.back_office.payouts import COURIER, item, pay
from tests.workers import work

SALES_AN_HOUR, ENTRIES_AN_HOUR = 20, 200

_GIVEN_NAMES = """
Mohammed محمد Sara Ahmed سارة John Layla أحمد Emma Omar فاطمة David Maria خالد Fatima James نورة Ali Anna ليلى Michael
Noor يوسف Laura Hassan مريم Daniel Huda Sophie عمر Peter Salma Karim هند Julia Tariq Grace سلمان Nadia Robert
"""
_SYLLABLES = "ba da fa gor ha jo ker la man ne pol qa ri son ta vi wes zu shi bel"
_PRICES = range(7000, 27000, 500)


@dataclass(frozen=True, kw_only=True)
class Sale:
    """Its fields are a payment's."""

    payer_name: str
    payer_email: str
    payer_phone: str
    invoice_id: str
    amount_minor: int


@lru_cache(maxsize=SALES_AN_HOUR)
def sale(number):
    """Counted back from the newest. A buyer comes about twice, and a few names and prices are far the commonest."""
    chance = random.Random(number)
    buyer = number // 2 + chance.randrange(500)
    theirs = random.Random(-buyer)
    family = "".join(theirs.choices(_SYLLABLES.split(), k=3)).title()
    return Sale(
        payer_name=f"{_skewed(_GIVEN_NAMES.split(), theirs)} {family}",
        payer_email=f"{family.lower()}{buyer}@buyers.example",
        payer_phone=f"1555{buyer:07}",
        invoice_id=f"WC-{9_000_000 - number}",
        amount_minor=_skewed(_PRICES, chance),
    )


def _skewed(values, chance):
    return values[int(len(values) * chance.random() ** 2)]


def trade_for_an_hour(cast, clock):
    """Half of the parcels are tracked, refunds end in every usual way, a courier is paid, and staff look things up."""
    size_before, clerk = _log_size(cast), cast.clerk
    sales = [cast.paypal.sell(payer_name="Sample Buyer", invoice_id=f"WC-{n}") for n in range(SALES_AN_HOUR)]
    delivered = _deliver_events(cast, set())
    for number, capture_id in enumerate(sales[:10]):
        clerk.propose("create_shipment_tracking", capture_id=capture_id, tracking_number=f"1Z999AA101234567{number:02}")
        work()
        clock.jump(minutes=2)
    clerk.refund(sales[10], "6.50", reason="One jar arrived cracked")
    cast.manager.refund(sales[11], "12.00", reason="Sent the wrong scent")
    cast.manager.does("approve", clerk.refund(sales[12], "55.00", reason="The parcel was lost"))
    cast.manager.does("reject", clerk.refund(sales[13], "65.00", reason="Changed their mind"), reason="It was used")
    clerk.refund(sales[14], "300.00")
    cast.owner.does("approve", pay(clerk, item(COURIER, "52.00", "RUN-1")))
    clock.run(5)
    _deliver_events(cast, delivered)
    browser = clerk.browser()
    for number in range(ENTRIES_AN_HOUR - (_log_size(cast) - size_before)):
        capture_id = sales[number % SALES_AN_HOUR]
        if number % 2:
            browser.get(f"/s/{cast.shop.pk}/payments/{capture_id}")
        else:
            clerk.post("tools/get_capture", {"capture_id": capture_id})
    with cast.scope():
        Notification.objects.update(read_at=timezone.now())
    assert _log_size(cast) - size_before == ENTRIES_AN_HOUR


def _deliver_events(cast, delivered):
    events = cast.paypal.as_another_caller("v1/notifications/webhooks-events?page_size=100")["events"]
    with cast.scope():
        for event in reversed(events):
            if event["id"] not in delivered:
                take_delivered(cast.connection, Envelope.model_validate(event), transmission_id=str(uuid.uuid4()))
    work()
    return {event["id"] for event in events}


def _log_size(cast):
    return Head.objects.get(shop_id=cast.shop.pk).size
