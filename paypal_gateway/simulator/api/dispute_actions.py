"""A seller's answers to a dispute. None has a key: a repeat acts again, unless the dispute's state forbids it."""

from ..call import Call
from ..errors import Refusal, invalid, unprocessable
from ..inputs import Amount, Input, ShortText, read_body
from ..messages import Json, Response, json_response
from ..money import Money, parse_money
from ..records import Capture, Dispute, Message, OfferStep
from ..routing import Routes
from . import captures, dispute_options, disputes, refunds
from .evidence import Note, read_evidence

routes = Routes()

_ACTION = "POST /v1/customer/disputes/{dispute_id}"


class Acceptance(Input):
    note: Note
    accept_claim_type: str = "REFUND"
    accept_claim_reason: str | None = None
    refund_amount: Amount | None = None
    invoice_id: ShortText | None = None


class NewMessage(Input):
    message: Note


class Offer(Input):
    note: Note
    offer_type: str
    offer_amount: Amount | None = None
    return_shipping_address: Json | None = None
    invoice_id: ShortText | None = None


@routes.api(f"{_ACTION}/accept-claim", "accept_claim", feature="disputes")
def accept_claim(call: Call, dispute_id: str) -> Response:
    dispute = _actionable(call, dispute_id)
    asked = read_body(call.request, Acceptance)
    _require_among(dispute_options.accept_claim_types(dispute), asked.accept_claim_type, "/accept_claim_type")
    if asked.refund_amount and dispute.reason == dispute_options.NOT_RECEIVED:
        raise Refusal(400, "Goods that never came are refunded in full.", issue="AMOUNT_SHOULD_NOT_BE_PASSED")
    if asked.accept_claim_type == "PARTIAL_REFUND" and not asked.refund_amount:
        raise invalid("/refund_amount", "A partial refund needs its amount.")
    amount = _part_of(dispute, asked.refund_amount, "/refund_amount") if asked.refund_amount else dispute.amount
    concede(call, dispute, amount, invoice_id=asked.invoice_id)
    return _done(call, dispute)


@routes.api(f"{_ACTION}/send-message", "send_message", feature="disputes")
def send_message(call: Call, dispute_id: str) -> Response:
    dispute = _actionable(call, dispute_id)
    dispute.messages.append(Message("SELLER", call.now, read_body(call.request, NewMessage).message))
    disputes.pass_turn(call, dispute, "BUYER")
    return _done(call, dispute)


@routes.api(f"{_ACTION}/make-offer", "make_offer", feature="disputes")
def make_offer(call: Call, dispute_id: str) -> Response:
    dispute = _actionable(call, dispute_id)
    asked = read_body(call.request, Offer)
    _require_among(dispute_options.offer_types(dispute), asked.offer_type, "/offer_type")
    if (asked.offer_amount is None) != (asked.offer_type == "REPLACEMENT_WITHOUT_REFUND"):
        raise invalid("/offer_amount", "An offer has an amount exactly when it includes a refund.")
    if asked.offer_type == "REFUND_WITH_RETURN" and not asked.return_shipping_address:
        raise invalid("/return_shipping_address", "A return needs an address.")
    amount = _part_of(dispute, asked.offer_amount, "/offer_amount") if asked.offer_amount else None
    dispute.offers.append(OfferStep("PROPOSED", call.now, asked.offer_type, amount, asked.note, asked.invoice_id))
    disputes.pass_turn(call, dispute, "BUYER")
    return _done(call, dispute)


@routes.api(f"{_ACTION}/provide-evidence", "provide_evidence", feature="disputes", media_type="multipart/form-data")
def provide_evidence(call: Call, dispute_id: str) -> Response:
    dispute = _actionable(call, dispute_id)
    dispute.evidences += read_evidence(call, dispute)
    disputes.pass_turn(call, dispute, "BUYER" if dispute.stage == "INQUIRY" else "PAYPAL")
    return _done(call, dispute)


def concede(
    call: Call, dispute: Dispute, amount: Money | None, *, invoice_id: str | None, notify: bool = True
) -> str | None:
    """Closes the case for the buyer, and refunds the amount as far as the payment goes. Returns the refund's id."""
    call.store.save(dispute)
    capture = call.fetch(Capture, dispute.capture_id)
    owed = capture.amount.of(min(amount.minor if amount else 0, captures.remaining(call, capture).minor))
    refund_id = None
    if owed.minor:
        asked = refunds.RefundRequest(invoice_id=invoice_id)
        refund_id = refunds.give_back(call, capture, owed, at=call.now, asked=asked, notify=notify).id
        dispute.amount_refunded = owed
    # A refund of all that was left has closed it already.
    if disputes.open_dispute(call, capture):
        disputes.resolve(call, dispute, "RESOLVED_BUYER_FAVOUR", at=call.now, notify=notify)
    return refund_id


def _actionable(call: Call, dispute_id: str) -> Dispute:
    dispute = call.fetch(Dispute, dispute_id)
    if call.operation not in dispute_options.actions(dispute):
        raise unprocessable("ACTION_NOT_ALLOWED_IN_CURRENT_DISPUTE_STATE", "The dispute has no link for this action.")
    return dispute


def _require_among(allowed: list[str], chosen: str, field: str) -> None:
    if chosen not in allowed:
        raise invalid(field, f"This dispute allows {', '.join(allowed)}.")


def _part_of(dispute: Dispute, asked: Amount, field: str) -> Money:
    amount = parse_money(asked.value, asked.currency_code, field=field)
    if amount.currency != dispute.amount.currency or amount.minor > dispute.amount.minor:
        raise invalid(field, f"The dispute is over {dispute.amount}.")
    return amount


def _done(call: Call, dispute: Dispute) -> Response:
    call.took_effect(dispute.id)
    return json_response({"links": [call.link("self", f"/v1/customer/disputes/{dispute.id}")]})
