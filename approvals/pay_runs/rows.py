"""One line of a file as a payout."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from approvals.areas import label_of
from approvals.catalogue.arguments import exact_amount
from approvals.catalogue.payouts import CreatePayout, ItemArguments
from approvals.pay_runs.amounts import BadCell, currency_of, read_amount
from approvals.pay_runs.columns import PAYEE_COLUMNS, plain
from approvals.pay_runs.sheets import Cell
from merchants.errors import Invalid
from merchants.models import Payee
from merchants.money import Money
from merchants.schemas import FieldProblem
from merchants.text import ascii_digits, fold, isolate

Cells = Mapping[str, Cell]
PayeesByName = Mapping[str, Sequence[Payee]]

_YES = {plain(word) for word in ("yes", "y", "true", "1", "x", "نعم", "صح", "ja", "oui", "sí", "wahr", "vrai")}
_NO = {plain(word) for word in ("no", "n", "false", "0", "لا", "خطأ", "nein", "non", "falsch", "faux")}
_EXCEL_ERROR = re.compile(r"#[\w/ ]+[!?]|#N/A|#NV|#{3,}")
_LOST_LETTERS = re.compile(r"\?{3}|\ufffd")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_LOST_DIGITS = re.compile(r"[0-9](?:[.,][0-9]+)?E\+[0-9]+")
_BECAME_A_DAY = re.compile(r"[0-9]{1,2}(?:-|\. )(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.IGNORECASE)
_MOST_EXACT_DIGITS = 15  # Excel's.


@dataclass(kw_only=True)
class Row:
    line: int
    payee: str  # As the file names them, and then as the list does.
    written_amount: str
    value: Decimal | None = None
    currency: str = ""
    item: dict[str, Any] = field(default_factory=dict)
    position: int | None = None  # In the batch, counted from one.
    problems: list[str] = field(default_factory=list)  # Each stops the run.
    warnings: list[str] = field(default_factory=list)

    @property
    def amount(self) -> Money | None:
        return Money.parse(self.item["amount"], self.currency) if "amount" in self.item else None


def read_row(line: int, cells: Cells, *, unit: str, chosen_currency: str, payees: PayeesByName) -> Row:
    named = [cells[column].text for column in reversed(PAYEE_COLUMNS) if cells[column]]
    row = Row(line=line, payee=next(iter(named), ""), written_amount=cells["amount"].text)
    row.problems += dict.fromkeys(filter(None, map(_damage, cells.values())))
    if row.problems:
        return row
    readers: dict[str, Callable[[], object]] = {
        "recipient": lambda: _recipient(row, named, payees),
        "amount": lambda: _amount(row, cells, unit, chosen_currency),
        "invoice_ref": lambda: _reference(cells["invoice_ref"]),
        "purpose": lambda: cells["purpose"].text,
        "category": lambda: cells["category"].text,
        "part_payment": lambda: _is_ticked(cells["part_payment"].text),
    }
    for name, reader in readers.items():
        try:
            if value := reader():
                row.item[name] = value
        except (BadCell, FieldProblem) as problem:
            row.problems.append(str(problem))
    try:
        row.item = ItemArguments.read(row.item).stored()
    except Invalid as refusal:
        blamed = {name: problem for name, problem in refusal.details["fields"].items() if name in row.item}
        row.problems += [f"{label_of(CreatePayout.name, name)}: {problem}" for name, problem in blamed.items()]
    return row


def _damage(cell: Cell) -> str:
    if cell.lacks_result:
        return _("A formula here has no saved result. Open the file in Excel and save it, or type the value.")
    if _EXCEL_ERROR.fullmatch(cell.text):
        return _("A cell here shows the error {value}.").format(value=isolate(cell.text[:20], left_to_right=True))
    if _LOST_LETTERS.search(cell.text):
        return _("Letters here were lost when the file was saved. Save it as .xlsx or as CSV UTF-8.")
    return "" if not _CONTROL.search(cell.text) else _("This holds a character that is not text.")


def _recipient(row: Row, named: Sequence[str], payees: PayeesByName) -> str:
    if not named:
        raise BadCell(_("This row names no payee."))
    addresses = {_address_in(text) for text in named if "@" in text}
    listed = [payee for text in named for payee in payees.get(fold(text), ())]
    if len(addresses) > 1:
        raise BadCell(_("This row has two addresses."))
    if addresses:
        (address,) = addresses
        if listed and address not in {payee.address.lower() for payee in listed}:
            row.warnings.append(_("The payee list has another address for this name."))
        return address
    # Something else beside a listed name may be a new address with a slip in it.
    if len(set(map(fold, named))) > 1 or not listed:
        problem = _("{name} is neither an email address nor a name on the payee list.")
        raise BadCell(problem.format(name=isolate(named[-1][:100])))
    if len(set(listed)) > 1:
        raise BadCell(_("Several payees have this name. Write the address instead."))
    return listed[0].address


def _address_in(text: str) -> str:
    bracketed = re.fullmatch(r"[^<>@]*<([^<>]*)>", text)
    address = ascii_digits(bracketed[1] if bracketed else text).strip("' ")
    # Only ASCII is lowered, so that no other letter turns into a Latin one.
    return address.lower().removeprefix("mailto:") if address.isascii() else address


def _amount(row: Row, cells: Cells, unit: str, chosen_currency: str) -> str:
    if not cells["amount"]:
        raise BadCell(_("This row has no amount."))
    row.value, sign = read_amount(cells["amount"])
    row.currency = currency_of([sign, cells["currency"].text, unit], chosen=chosen_currency)
    return exact_amount(f"{row.value:f}", row.currency)


def _reference(cell: Cell) -> str:
    """One that Excel has changed for good is refused, since it would get past the check for an invoice paid before."""
    has_lost_digits = cell.number is not None and cell.number.adjusted() >= _MOST_EXACT_DIGITS
    if cell.is_date or has_lost_digits or _LOST_DIGITS.fullmatch(cell.text) or _BECAME_A_DAY.fullmatch(cell.text):
        problem = _("Excel turned this invoice reference into {value}. Format the column as text, and type it again.")
        raise BadCell(problem.format(value=isolate(cell.text[:40], left_to_right=True)))
    return cell.text


def _is_ticked(text: str) -> bool:
    if text.strip("-") and plain(text) not in _YES | _NO:
        raise BadCell(_("Write yes or no for a part payment."))
    return plain(text) in _YES
