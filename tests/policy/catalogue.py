"""A vocabulary with all that the reference policies name, whether or not the catalogue has it."""

from policy import vocabulary as v
from policy.vocabulary import ToolProfile, Vocabulary

_OF_A_REFUND = frozenset({v.AMOUNT, v.RUNNING_TOTAL, v.REPEAT, v.PAYMENT_AGE, v.REFUNDED_SHARE, v.CUSTOMER_REFUNDS})
_OF_A_PAYOUT = frozenset(
    {v.AMOUNT, v.RUNNING_TOTAL, v.PAYEE_LISTED, v.HAS_INVOICE_REF, v.CATEGORY, v.MERCHANT_CATEGORY_CODE}
)

WIDE = Vocabulary(
    writes=(
        ToolProfile("create_refund", _OF_A_REFUND, frozenset({"refund"})),
        ToolProfile("create_order", frozenset({v.AMOUNT})),
        ToolProfile("pay_order", frozenset({v.AMOUNT})),
        ToolProfile("create_payout", _OF_A_PAYOUT, frozenset({"payout"}), several_items=True),
        ToolProfile("accept_dispute_claim", _OF_A_REFUND, frozenset({"refund"})),
        ToolProfile("request_purchase", _OF_A_PAYOUT | {v.LOOKS_LIKE}, frozenset({"payout", ""})),
        ToolProfile("add_payee"),
    ),
    reads=frozenset({"get_capture", "find_payments"}),
)
