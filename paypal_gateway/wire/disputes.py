"""Disputes."""

from pydantic import AliasPath, Field

from paypal_gateway.wire.base import Amount, Id, Linked, Moment, Resource, Text

_TRANSACTION = ("disputed_transactions", 0)
_OPTIONS = "allowed_response_options"
_STATE_OF_STATUS = {
    "OPEN": "OPEN_INQUIRIES",
    "WAITING_FOR_SELLER_RESPONSE": "REQUIRED_ACTION",
    "WAITING_FOR_BUYER_RESPONSE": "REQUIRED_OTHER_PARTY_ACTION",
    "UNDER_REVIEW": "UNDER_PAYPAL_REVIEW",
    "RESOLVED": "RESOLVED",
}


class DisputeMessage(Resource):
    posted_by: Text = ""
    time_posted: Moment | None = None
    content: Text = ""


class DisputeOffer(Resource):
    actor: Text = ""
    offer_time: Moment | None = None
    event_type: Text = ""
    offer_type: Text = ""
    offer_amount: Amount | None = None
    notes: Text = ""


class _Document(Resource):
    name: Text = ""


class _Tracking(Resource):
    carrier_name: Text = ""
    carrier_name_other: Text = ""
    tracking_number: Text = ""


class DisputeEvidence(Resource):
    """Either what someone gave, or what PayPal asks of them."""

    evidence_type: Text = "OTHER"
    source: Text = ""
    date: Moment | None = None
    notes: Text = ""
    documents: list[_Document] = []
    tracking: list[_Tracking] = Field([], validation_alias=AliasPath("evidence_info", "tracking_info"))
    refund_ids: list[Text] = Field([], validation_alias=AliasPath("evidence_info", "refund_ids"))


class ListedDispute(Resource):
    dispute_id: Id
    status: Id
    dispute_amount: Amount
    reason: Id | None = None
    stage: Id | None = Field(None, validation_alias="dispute_life_cycle_stage")
    dispute_state: Id | None = None
    create_time: Moment | None = None
    update_time: Moment | None = None
    seller_response_due_date: Moment | None = None
    capture_id: Id | None = Field(None, validation_alias=AliasPath(*_TRANSACTION, "seller_transaction_id"))

    @property
    def state(self) -> str:
        """PayPal promises it only in lists."""
        return self.dispute_state or _STATE_OF_STATUS.get(self.status, "")


class Dispute(ListedDispute, Linked):
    buyer_name: Text | None = Field(None, validation_alias=AliasPath(*_TRANSACTION, "buyer", "name"))
    messages: list[DisputeMessage] = []
    offers: list[DisputeOffer] = Field([], validation_alias=AliasPath("offer", "history"))
    buyer_asks: Amount | None = Field(None, validation_alias=AliasPath("offer", "buyer_requested_amount"))
    evidences: list[DisputeEvidence] = []
    claim_types: list[Text] = Field([], validation_alias=AliasPath(_OPTIONS, "accept_claim", "accept_claim_types"))
    offer_types: list[Text] = Field([], validation_alias=AliasPath(_OPTIONS, "make_offer", "offer_types"))
    outcome: Id | None = Field(None, validation_alias=AliasPath("dispute_outcome", "outcome_code"))
    refunded: Amount | None = Field(None, validation_alias=AliasPath("dispute_outcome", "amount_refunded"))


class DisputePage(Linked):
    items: list[ListedDispute] = []
