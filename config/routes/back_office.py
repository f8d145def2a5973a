"""Payments, and PayPal's other areas."""

from django.urls import path

from approvals.api import tools
from approvals.api.files import Files
from approvals.views import areas, asking, checkouts, files, pay_runs, payouts
from config.routes.base import Routes
from paypal_gateway.views import checkout, payments

ROUTES = Routes(
    outside=[
        path("checkout/return", checkout.checkout_return, name="checkout_return"),
    ],
    in_a_shop=[
        path("actions/<uuid:action_id>/renew", checkouts.renew, name="renew"),
        path("payments", payments.payments, name="payments"),
        path("payments/<slug:capture_id>", payments.payment, name="payment"),
        path("more", areas.menu, name="more"),
        path("records/<slug:area>", areas.listing, name="area"),
        path("records/<slug:area>/<str:record_id>", areas.detail, name="record"),
        path("ask/<slug:tool>", asking.ask, name="ask"),
        path("pay-run", pay_runs.pay_run, name="pay_run"),
        path("pay-run/template.xlsx", pay_runs.download_template, name="pay_run_template"),
        path("actions/<uuid:action_id>/items", payouts.items, name="payout_items"),
        path("actions/<uuid:action_id>/pay-again", payouts.pay_again, name="pay_again"),
        path("files/<slug:sha256>", files.download, name="file"),
    ],
    api=[
        path("tools", tools.Tools.as_view(), name="tools"),
        path("tools/<slug:name>", tools.RunTool.as_view(), name="run_tool"),
        path("files", Files.as_view(), name="files"),
    ],
)
