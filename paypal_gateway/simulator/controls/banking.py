"""What PayPal and the bank do to a balance: transfers, conversions, holds, fees, and a chargeback that is won back."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from ..api import funds
from ..call import Call
from ..errors import invalid, unprocessable
from ..inputs import read_body
from ..messages import Response, json_response
from ..money import Money, parse_money
from ..records import Account, Capture, Posting, Refund
from ..routing import Routes
from .fields import Backdatable

routes = Routes()

_RELEASES = {"T1110": "T1111", "T1503": "T1105"}


class Transfer(Backdatable):
    account: str
    amount: str
    currency: str

    def money(self) -> Money:
        return parse_money(self.amount, self.currency, field="amount")

    def debit(self) -> Money:
        return Money(-self.money().minor, self.currency)


class Conversion(Transfer):
    to_amount: str
    to_currency: str


class Hold(Transfer):
    capture_id: str | None = None


class Charge(Hold):
    code: Annotated[str, Field(pattern=r"^T[0-9]{4}$")] = "T0106"


@routes.control("POST /_sim/deposits")
def deposit(call: Call) -> Response:
    asked = read_body(call.request, Transfer)
    return _made(funds.post(call, _account(call, asked), "T0300", asked.money(), at=asked.moment(call)))


@routes.control("POST /_sim/withdrawals")
def withdraw(call: Call) -> Response:
    asked = read_body(call.request, Transfer)
    return _made(_take(call, asked, "T0400"))


@routes.control("POST /_sim/conversions")
def convert(call: Call) -> Response:
    asked = read_body(call.request, Conversion)
    bought = parse_money(asked.to_amount, asked.to_currency, field="to_amount")
    if bought.currency == asked.currency:
        raise invalid("to_currency", "A conversion is between two currencies.")
    sold = _take(call, asked, "T0200")
    credit = funds.post(call, sold.account, "T0200", bought, at=sold.created_at, reference_id=sold.id)
    return json_response({"transaction_id": sold.id, "to_transaction_id": credit.id})


@routes.control("POST /_sim/charges")
def charge(call: Call) -> Response:
    asked = read_body(call.request, Charge)
    account, payment = _account(call, asked), _payment(call, asked)
    return _made(funds.post(call, account, asked.code, asked.debit(), at=asked.moment(call), reference_id=payment))


@routes.control("POST /_sim/holds")
def hold(call: Call) -> Response:
    asked = read_body(call.request, Hold)
    account, payment = _account(call, asked), _payment(call, asked)
    code, at = "T1110" if payment else "T1503", asked.moment(call)
    return _made(funds.post(call, account, code, asked.debit(), at=at, reference_id=payment, is_hold=True))


@routes.control("POST /_sim/holds/{hold_id}/release")
def release(call: Call, hold_id: str) -> Response:
    held = call.fetch(Posting, hold_id)
    if held.code not in _RELEASES:
        raise unprocessable("NOT_A_HOLD", "This transaction is not a hold.")
    code, at = _RELEASES[held.code], _undone_at(call, held)
    amount = held.amount.of(-held.amount.minor)
    return _made(funds.post(call, held.account, code, amount, at=at, reference_id=held.id, is_hold=True))


@routes.control("POST /_sim/chargebacks/{refund_id}/reverse")
def win_back(call: Call, refund_id: str) -> Response:
    lost = call.fetch(Refund, refund_id)
    if lost.origin != "chargeback":
        raise unprocessable("NOT_A_CHARGEBACK", "This refund is not a chargeback.")
    return _made(funds.post(call, lost.account, "T1202", lost.amount, at=_undone_at(call, lost), reference_id=lost.id))


def _undone_at(call: Call, original: Posting | Refund) -> datetime:
    if any(posting.reference_id == original.id for posting in call.store.find(Posting, original.account)):
        raise unprocessable("ALREADY_UNDONE", "This money has come back already.")
    return read_body(call.request, Backdatable).moment(call, not_before=original.created_at)


def _take(call: Call, asked: Transfer, code: str) -> Posting:
    account, amount = _account(call, asked), asked.money()
    if amount.minor > funds.balances(call, account).get(amount.currency, funds.Balance()).available:
        raise unprocessable("INSUFFICIENT_FUNDS", f"Less than {amount} is available.")
    return funds.post(call, account, code, asked.debit(), at=asked.moment(call))


def _account(call: Call, asked: Transfer) -> str:
    return call.fetch(Account, asked.account).id


def _payment(call: Call, asked: Hold) -> str | None:
    if asked.capture_id and call.fetch(Capture, asked.capture_id).account != asked.account:
        raise invalid("capture_id", "The payment is another account's.")
    return asked.capture_id


def _made(posting: Posting) -> Response:
    return json_response({"transaction_id": posting.id})
