"""A dispute's reason, stage and outcome in plain words."""

from django.utils.translation import gettext_lazy as _

from paypal_gateway.phrases import code_words

reason_in_words = code_words(
    "dispute_reason",
    {
        "MERCHANDISE_OR_SERVICE_NOT_RECEIVED": _("not received"),
        "MERCHANDISE_OR_SERVICE_NOT_AS_DESCRIBED": _("not as described"),
        "UNAUTHORISED": _("not authorised by the buyer"),
        "UNAUTHORIZED": _("not authorised by the buyer"),
        "CREDIT_NOT_PROCESSED": _("refund not received"),
        "DUPLICATE_TRANSACTION": _("charged twice"),
        "INCORRECT_AMOUNT": _("wrong amount"),
        "PAYMENT_BY_OTHER_MEANS": _("already paid another way"),
        "CANCELED_RECURRING_BILLING": _("charged after cancelling"),
        "PROBLEM_WITH_REMITTANCE": _("a problem with a transfer"),
        "OTHER": _("another reason"),
    },
)
stage_in_words = code_words(
    "dispute_stage",
    {
        "INQUIRY": _("inquiry"),
        "CHARGEBACK": _("claim or chargeback"),
        "PRE_ARBITRATION": _("first appeal"),
        "ARBITRATION": _("arbitration"),
    },
)
outcome_in_words = code_words(
    "dispute_outcome",
    {
        "RESOLVED_BUYER_FAVOUR": _("decided for the buyer"),
        "ACCEPTED": _("decided for the buyer"),
        "RESOLVED_SELLER_FAVOUR": _("decided for the shop"),
        "DENIED": _("decided for the shop"),
        "RESOLVED_WITH_PAYOUT": _("covered by PayPal"),
        "CANCELED_BY_BUYER": _("withdrawn by the buyer"),
        "NONE": _("closed without a decision"),
    },
)
EVIDENCE_LABELS = {
    "PROOF_OF_FULFILLMENT": _("Proof of shipment"),
    "PROOF_OF_REFUND": _("Proof of a refund"),
    "PROOF_OF_DELIVERY_SIGNATURE": _("Signature on delivery"),
    "PROOF_OF_RECEIPT_COPY": _("Copy of the receipt"),
    "RETURN_POLICY": _("Return policy"),
    "BILLING_AGREEMENT": _("Billing agreement"),
    "ITEM_DESCRIPTION": _("The item's description"),
    "OTHER": _("Other evidence"),
}
evidence_in_words = code_words("dispute_evidence", EVIDENCE_LABELS)
