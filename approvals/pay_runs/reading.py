"""A file as rows of payouts, each with what is wrong with it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _

from approvals.pay_runs.amounts import BadCell, read_amount
from approvals.pay_runs.columns import PAYEE_COLUMNS, Header, header_of, plain
from approvals.pay_runs.files import sheets_in
from approvals.pay_runs.rows import PayeesByName, Row, read_row
from approvals.pay_runs.sheets import Line, Sheet, too_many_lines, unreadable
from merchants.models import Payee
from merchants.text import fold, isolate
from policy.vocabulary import MOST_ITEMS

_TOTALS = {
    plain(word)
    for word in (
        *("total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "totale", "totaal"),
        *("المجموع", "الإجمالي", "المجموع الكلي", "الإجمالي العام", "المجموع الفرعي"),
    )
}


@dataclass(frozen=True, kw_only=True)
class Reading:
    rows: list[Row]
    currency: str
    remarks: list[str]  # What was left out.


def read_file(content: bytes, *, currency: str, payees: Sequence[Payee], sheet_name: str = "") -> Reading:
    """`currency` is for amounts that name none. Raises Invalid when there are no rows to show."""
    sheets = [sheet for sheet in sheets_in(content) if sheet.lines]
    sheet, header = _chosen(sheets, sheet_name)
    by_name = defaultdict(list)
    for payee in payees:
        by_name[fold(payee.name)].append(payee)
    rows, skipped = _rows(sheet, header, currency, by_name)
    if len(rows) > MOST_ITEMS:
        raise too_many_lines()
    if not rows:
        raise unreadable(_("This file has no payouts under its header."))

    used = Counter(row.currency for row in rows if row.currency)
    currency = max(used, key=used.__getitem__, default=currency)
    for row in rows:
        if row.currency not in {"", currency}:
            problem = _("This row is in {own}, and others are in {currency}. A pay run has one currency.")
            row.problems.append(problem.format(own=row.currency, currency=currency))
    left_out = {
        _("Sheets that were not read: {names}"): [other.name for other in sheets if other is not sheet],
        _("Columns that were not read: {names}"): header.unread,
        _("Lines taken as totals or notes, and not paid: {names}"): list(map(str, skipped)),
    }
    remarks = [remark.format(names=_listed(names)) for remark, names in left_out.items() if names]
    return Reading(rows=rows, currency=currency, remarks=remarks)


def _chosen(sheets: Sequence[Sheet], name: str) -> tuple[Sheet, Header]:
    if not sheets:
        raise unreadable(_("This file is empty."))
    tables = [(sheet, header) for sheet in sheets if (header := header_of(sheet.lines))]
    if not tables:
        raise unreadable(_("No header was found. One line must name the columns, with at least Payee and Amount."))
    tables = [(sheet, header) for sheet, header in tables if sheet.lines[-1] is not header.line] or tables[:1]
    (sheet, header), *others = [table for table in tables if table[0].name == name] or tables
    if others:
        problem = _("Several sheets hold payouts. Choose one below, and choose the file again.")
        raise unreadable(problem, sheets=[sheet.name for sheet, _header in tables])
    for positions in header.columns.values():
        if len(positions) > 1:
            problem = _("These columns mean the same: {names}. Keep one, and rename or remove the rest.")
            raise unreadable(problem.format(names=_listed([header.line.cells[at].text for at in positions])))
    above = (line for line in sheet.lines if line.number < header.line.number)
    if stray := next((line for line in above if _looks_like_a_payout(line, header)), None):
        raise unreadable(_("Line {number} is a payout above the header. Move it below.").format(number=stray.number))
    return sheet, header


def _looks_like_a_payout(line: Line, header: Header) -> bool:
    cells = header.cells_of(line)
    return any("@" in cells[column].text for column in PAYEE_COLUMNS) and _value(line, header) is not None


def _rows(sheet: Sheet, header: Header, currency: str, payees: PayeesByName) -> tuple[list[Row], list[int]]:
    lines = [line for line in sheet.lines if line.number > header.line.number]
    if len(lines) > 2 * MOST_ITEMS:
        raise too_many_lines()
    narrowest = min((len(line.cells) for line in lines), default=0)
    rows: list[Row] = []
    skipped, last_total = [], None
    for line in lines:
        cells = header.cells_of(line)
        row = read_row(line.number, cells, unit=header.unit, chosen_currency=currency, payees=payees)
        names_a_payee = any(
            "@" in cell.text or fold(cell.text) in payees for cell in map(cells.get, PAYEE_COLUMNS) if cell
        )
        is_labelled = any(plain(cell.text) in _TOTALS for cell in line.cells if cell)
        if rows and not names_a_payee and (is_labelled or _is_a_bare_total(line, header, rows, lines[-1])):
            sums = {_sum(rows), _sum(rows[last_total:])}
            last_total = len(rows)
            if None in sums or _value(line, header) in {None, *sums}:
                skipped.append(line.number)
                continue
            problem = _("This total is not the sum of the rows above it, which is {sum}.")
            row.problems = [problem.format(sum=f"{_sum(rows):f}")]
        elif not names_a_payee and not cells["amount"] and (last_total == len(rows) or not any(cells.values())):
            skipped.append(line.number)
            continue
        if line.is_hidden:
            row.problems.append(_("This row is hidden or filtered out. Show it to pay it, or delete it."))
        beyond = line.cells[len(header.line.cells) :]
        if any(beyond) or (beyond and len(line.cells) > narrowest):
            row.problems.append(_("This row has more cells than the header. Put quotes round a value with a comma."))
        rows.append(row)
    return rows, skipped


def _is_a_bare_total(line: Line, header: Header, rows: Sequence[Row], last: Line) -> bool:
    is_alone = line is last and sum(map(bool, line.cells)) == 1
    return is_alone and (total := _sum(rows)) is not None and total == _value(line, header)


def _value(line: Line, header: Header) -> Decimal | None:
    with suppress(BadCell):
        return read_amount(header.cells_of(line)["amount"])[0]
    return None


def _sum(rows: Sequence[Row]) -> Decimal | None:
    """None while an amount is unread, which its own row reports."""
    values = [row.value for row in rows if row.value is not None]
    return sum(values, Decimal(0)) if len(values) == len(rows) else None


def _listed(names: Sequence[str]) -> str:
    return " · ".join(isolate(name[:60]) for name in names)
