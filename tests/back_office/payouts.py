"""What the tests of payouts and payees share."""

from datetime import timedelta

from django.utils import timezone

from merchants.payees import list_payee
from tests.factories import SETUP

COURIER, DESIGNER, HOSTING = "courier@example.com", "designer@example.com", "hosting@example.com"
ANYTHING_GOES = "version: 1\ncurrencies: [USD]\nrules:\n  - id: all\n    when: {}\n    then: allow\n"


def with_payees(cast):
    for address, category in ((COURIER, "courier"), (DESIGNER, "contractor"), (HOSTING, "software")):
        enlist(cast, address, category)
    return cast


def enlist(cast, address, category, **more):
    with cast.scope():
        at, name = timezone.now() - timedelta(days=120), address.partition("@")[0].title()
        list_payee(shop=cast.shop, name=name, address=address, category=category, at=at, actor=SETUP, **more)


def item(recipient, amount, invoice_ref=None, **more):
    return {"recipient": recipient, "amount": amount, **more} | ({"invoice_ref": invoice_ref} if invoice_ref else {})


def pay(person, *items):
    return person.propose("create_payout", currency="USD", items=list(items))


def page(person, path):
    response = person.browser().get(f"/s/{person.member.shop_id}/{path}")
    assert response.status_code == 200
    return response.content.decode()
