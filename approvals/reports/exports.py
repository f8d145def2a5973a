"""The movements as files: the whole table, and the three columns that accounting programs import."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from approvals.models import Signoff
from approvals.reports.accounts import Account, account_for
from approvals.reports.movements import Line, lines_of
from audit import chain, sheets
from audit.format import timestamp
from audit.periods import BadPeriod, Period, read_period
from audit.sheets import Column, Row
from audit.sheets import Kind as Cell
from merchants.errors import Conflict, Invalid, invalid_field
from merchants.models import Member
from merchants.money import EXPONENTS
from paypal_gateway.books import SECOND
from paypal_gateway.event_codes import Kind
from paypal_gateway.models import Transaction

TABLE = (
    Column("date", Cell.DATETIME),
    Column("type", Cell.TEXT),
    *(Column(name, Cell.AMOUNT) for name in ("gross", "fee", "net")),
    Column("currency", Cell.TEXT, 9),
    # Anything that a person typed may be all digits, so it is kept from becoming a number as an id is.
    Column("counterparty", Cell.ID, 32),
    *(Column(name, Cell.ID) for name in ("order_number", "invoice_reference", "category")),
    Column("reason", Cell.ID, 40),
    *(Column(name, Cell.ID) for name in ("asked_by", "asked_as", "approved_by", "rule")),
    *(Column(name, Cell.ID) for name in ("paypal_id", "related_paypal_id")),
    *(Column(name, Cell.TEXT, 12) for name in ("paypal_code", "status")),
    Column("action_id", Cell.ID, 38),
)
PLAIN = (Column("Date", Cell.DATE), Column("Description", Cell.TEXT), Column("Amount", Cell.AMOUNT))
_STATUSES = {"S": "completed", "P": "pending", "V": "reversed"}


def table_download(*, member: Member, query: Mapping[str, Any], form: str) -> StreamingHttpResponse:
    account, period, rows = _asked(member, query)
    cells = map(_table_row, lines_of(account, rows))
    if form == "xlsx":
        content = sheets.stream_xlsx(TABLE, cells, zone=period.zone, title=_("Movements"))
    else:
        content = sheets.stream_csv(TABLE, cells, zone=period.zone)
    return _logged(content, member, account, period, form=form, name="movements", currency=query.get("currency", ""))


def plain_download(*, member: Member, query: Mapping[str, Any]) -> StreamingHttpResponse:
    account, period, rows = _asked(member, query)
    held = [query["currency"]] if query.get("currency") else currencies_in(rows)
    if len(held) > 1:
        problem = _("A file holds one currency. Choose one of {currencies}.").format(currencies=", ".join(held))
        raise invalid_field("currency", problem, code="several_currencies")
    content = sheets.stream_csv(PLAIN, _plain_rows(lines_of(account, rows)), zone=period.zone)
    return _logged(content, member, account, period, form="csv", name="bookkeeping", currency="".join(held))


def period_in(query: Mapping[str, Any], member: Member) -> Period:
    try:
        return read_period(query, zone=member.shop.zone)
    except BadPeriod as problem:
        raise Invalid("invalid_period", str(problem)) from None


def rows_in(account: Account, period: Period) -> QuerySet[Transaction]:
    return Transaction.moved(account.book).filter(**period.lookups("at"))


def currencies_in(rows: QuerySet[Transaction]) -> list[str]:
    return list(rows.order_by("currency").values_list("currency", flat=True).distinct())


def _asked(member: Member, query: Mapping[str, Any]) -> tuple[Account, Period, QuerySet[Transaction]]:
    account, period = account_for(query.get("account", "")), period_in(query, member)
    rows = rows_in(account, period)
    if currency := query.get("currency"):
        if currency not in EXPONENTS:
            raise invalid_field("currency", _("Give a currency's three capital letters, such as USD."))
        rows = rows.filter(currency=currency)
    if not account.covered:
        # An empty file would say that nothing moved.
        raise Conflict("no_transactions", " ".join(account.gaps(period.start, period.end)))
    return account, period, rows


def _logged(
    content: Iterator[bytes], member: Member, account: Account, period: Period, *, form: str, name: str, currency: str
) -> StreamingHttpResponse:
    is_provisional = bool(account.gaps(period.start or account.covered[0].start, period.end))
    data = {"file": name, "format": form, "environment": account.environment, "provisional": is_provisional}
    first, last = account.covered[0].start, account.covered[-1].end - SECOND
    # An open end of the period is logged as far as the rows reach.
    data |= {"from": str(timezone.localdate(first)), "to": str(timezone.localdate(last))}
    data |= period.days | ({"currency": currency} if currency else {})
    chain.record(member.shop_id, "movements.exported", actor=member.actor, data=data)
    # A file travels without its page, so its name says when it is not real money, or not the last word.
    marks = [account.environment if account.environment != "live" else "", name, currency]
    stem = "-".join(filter(None, [member.shop_id, *marks])) + period.suffix + ("-provisional" * is_provisional)
    response = sheets.attachment(content, name=f"{stem}.{form}")
    response["Tillguard-Read-To"] = timestamp(last)
    response["Tillguard-Provisional"] = "true" if is_provisional else "false"
    return response


def _table_row(line: Line) -> Row:
    row, action = line.row, line.action
    return (
        row.at,
        line.kind.value,
        *(amount.decimal for amount in (row.gross, row.fee, row.net)),
        row.currency,
        *(line.counterparty, line.order_number, line.invoice_reference, line.category, line.reason),
        *((action.requester.name, _asker(action.requester)) if action else (None, None)),
        ", ".join(map(_approver, line.approvals)),
        ", ".join(line.rules),
        *(row.paypal_id, row.reference_id, row.code, _STATUSES[row.status]),
        action.reference if action else None,
    )


def _approver(approval: Signoff) -> str:
    name = approval.member.name
    return f"{name} (for {approval.delegation.delegator.name})" if approval.delegation else name


def _asker(member: Member) -> str:
    return "agent" if member.is_agent else "person"


def _plain_rows(lines: Iterable[Line]) -> Iterator[Row]:
    """A fee has a row of its own, so that sales are booked gross and the file still sums to the balance."""
    for line in lines:
        row = line.row
        about = (line.counterparty, line.order_number or line.invoice_reference, row.paypal_id)
        for kind, amount in ((line.kind, row.gross), (Kind.FEE, row.fee)):
            if amount.minor:
                # Importers that read a line at a time choke on a line break, even inside quotes.
                words = " - ".join(filter(None, [str(kind.label), *about])).split()
                yield row.at, " ".join(words), amount.decimal
