"""What each tool is called in a sentence."""

from collections.abc import Mapping

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from policy.plain.words import own_text

_LABELS = {
    "create_refund": pgettext_lazy("tool", "a refund"),
    "create_order": pgettext_lazy("tool", "making a checkout"),
    "pay_order": pgettext_lazy("tool", "collecting a checkout"),
    "create_payout": pgettext_lazy("tool", "a payout"),
    "cancel_payout_item": pgettext_lazy("tool", "cancelling an unclaimed payout"),
    "request_purchase": pgettext_lazy("tool", "an agent's purchase"),
    "add_payee": pgettext_lazy("tool", "adding a payee"),
    "update_payee": pgettext_lazy("tool", "changing a payee"),
    "remove_payee": pgettext_lazy("tool", "removing a payee"),
    "send_dispute_message": pgettext_lazy("tool", "writing to the buyer in a dispute"),
    "make_dispute_offer": pgettext_lazy("tool", "making an offer in a dispute"),
    "provide_dispute_evidence": pgettext_lazy("tool", "sending evidence in a dispute"),
    "accept_dispute_claim": pgettext_lazy("tool", "accepting a buyer's claim"),
    "create_invoice": pgettext_lazy("tool", "drafting an invoice"),
    "send_invoice": pgettext_lazy("tool", "sending an invoice"),
    "send_invoice_reminder": pgettext_lazy("tool", "sending an invoice reminder"),
    "cancel_sent_invoice": pgettext_lazy("tool", "cancelling an invoice"),
    "create_product": pgettext_lazy("tool", "adding a product"),
    "create_subscription_plan": pgettext_lazy("tool", "making a subscription plan"),
    "create_subscription": pgettext_lazy("tool", "starting a subscription"),
    "suspend_subscription": pgettext_lazy("tool", "pausing a subscription"),
    "activate_subscription": pgettext_lazy("tool", "resuming a subscription"),
    "cancel_subscription": pgettext_lazy("tool", "cancelling a subscription"),
    "create_shipment_tracking": pgettext_lazy("tool", "adding a tracking number"),
}


def label(tool: str, descriptions: Mapping[str, object]) -> str:
    """A tool with no words here goes by its description, or else by its name."""
    if tool in _LABELS:
        return str(_LABELS[tool])
    name = str(descriptions.get(tool) or tool.replace("_", " ")).partition(". ")[0].rstrip(".")
    return _("using “{tool}”").format(tool=own_text(name))
