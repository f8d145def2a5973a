"""Every request that the product sends, held against PayPal's OpenAPI files."""

from paypal_gateway.sync.scheduling import resume_all
from tests.openapi import check_request
from tests.paypal_gateway.support import eventually, order, poll, received
from tests.workers import work

OPERATIONS = """
token create_order get_order capture_order get_capture refund get_refund list_disputes get_dispute search list_events
list_webhooks create_webhook update_webhook delete_webhook certificate verify_signature
list_invoices list_products list_plans balances find_tracker
"""


def test_every_request_fits_paypals_description(hooked, network, clock, settings):
    hooked.paypal.arm("certificate", "html")
    sale = hooked.sale(custom_id="1042")
    hooked.clerk.refund(sale, "20.00", note_to_payer="نعتذر", reason="Broken")
    hooked.paypal.approve(order(hooked))
    hooked.paypal.dispute(sale)
    eventually(lambda: len(received(hooked)) == 5)
    poll(clock)
    for address in (f"{settings.PUBLIC_URL}/moved", "https://shop.example"):
        settings.PUBLIC_URL = address
        resume_all()
        work()

    assert {call["operation"] for call in hooked.paypal.requests()} == set(OPERATIONS.split())
    sent = network.to("/v1/") + network.to("/v2/")
    assert len(sent) == len(hooked.paypal.requests())
    for request in sent:
        check_request(request.method, request.url.path, request.url.query, request.headers, request.read())
