"""The pages."""

from allauth.account import views as allauth
from django.contrib.auth.views import LogoutView
from django.urls import include, path

from agent import views as agent
from approvals.views import actions, areas, asking, checkouts, files, lists, pay_runs, payouts
from audit import views as audit
from config.views import entrance, status
from merchants import views as merchants
from paypal_gateway.views import checkout, payments
from policy import views as policy

_in_a_shop = [
    path("", entrance.shop, name="shop"),
    path("status", status.status, name="status"),
    path("notifications", merchants.notifications, name="notifications"),
    path("chat", agent.chat, name="chat"),
    path("chat/new", agent.chat, {"anew": True}, name="new_chat"),
    path("chat/<uuid:conversation_id>", agent.chat, name="conversation"),
    path("planner", agent.planner, name="planner"),
    path("turns/<uuid:turn_id>", agent.turn, name="turn"),
    path("approvals", lists.approvals, name="approvals"),
    path("attention", lists.attention, name="attention"),
    path("cards", lists.cards, name="cards"),
    path("actions/<uuid:action_id>", actions.action, name="action"),
    path("actions/<uuid:action_id>/history", actions.history, name="action_history"),
    path("actions/<uuid:action_id>/renew", checkouts.renew, name="renew"),
    path("payments", payments.payments, name="payments"),
    path("payments/<slug:capture_id>", payments.payment, name="payment"),
    path("more", areas.menu, name="more"),
    path("records/<slug:area>", areas.listing, name="area"),
    path("records/<slug:area>/<str:record_id>", areas.detail, name="record"),
    *asking.urlpatterns,
    *pay_runs.urlpatterns,
    *payouts.urlpatterns,
    *files.urlpatterns,
    path("audit", audit.log, name="audit"),
    path("audit/export.jsonl", audit.export_jsonl, name="export_jsonl"),
    path("audit/export.csv", audit.export_csv, name="export_csv"),
    path("audit/checkpoint", audit.checkpoint, name="checkpoint"),
    *policy.urlpatterns,
]

urlpatterns = [
    path("", entrance.home, name="home"),
    path("sign-in", allauth.login, name="account_login"),
    path("sign-in/inactive", allauth.account_inactive, name="account_inactive"),
    path("sign-in/demo", entrance.demo_sign_in, name="demo_sign_in"),
    path("sign-out", LogoutView.as_view(next_page="account_login"), name="account_logout"),
    path("language", merchants.choose_language, name="language"),
    path("checkout/return", checkout.checkout_return, name="checkout_return"),
    path("s/<slug:shop>/", include(_in_a_shop)),
]
