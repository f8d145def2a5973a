"""The statement and the movements, for programs."""

from datetime import datetime

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response

from approvals.reports import exports
from approvals.reports.accounts import account_for
from approvals.reports.statement import Balance, Section, Statement, read_month, statement_for
from audit.sheets import XLSX
from merchants.money import Money
from merchants.rest import Error, ShopAPIView, answer
from merchants.roles import Permission

_ACCOUNT = OpenApiParameter("account", description="PayPal's number for an account that was connected earlier.")
_OF_A_FILE = [
    OpenApiParameter("from", OpenApiTypes.DATE, description="The first day, in the shop's time zone."),
    OpenApiParameter("to", OpenApiTypes.DATE, description="The last day."),
    OpenApiParameter("currency"),
    _ACCOUNT,
]


class StatementBalance(BaseModel):
    available: str
    total: str


class StatementLine(BaseModel):
    type: str
    paypal_code: str | None
    count: int
    amount: str


class StatementCurrency(BaseModel):
    currency: str
    opening: StatementBalance | None
    lines: list[StatementLine]
    net: str
    closing: StatementBalance | None
    difference: str | None


class StatementItem(BaseModel):
    at: datetime
    type: str
    amount: str
    currency: str
    paypal_id: str | None
    action: str | None


class MonthStatement(BaseModel):
    month: str
    account: str | None
    environment: str | None
    start: datetime | None
    end: datetime | None
    provisional: bool
    caveats: list[str]
    currencies: list[StatementCurrency]
    in_flight: list[StatementItem]
    unguarded: list[StatementItem]


class StatementView(ShopAPIView):
    @extend_schema(
        parameters=[OpenApiParameter("month", description="Such as 2026-03. This month by default."), _ACCOUNT],
        responses={200: MonthStatement, "default": Error},
    )
    def get(self, request: Request) -> Response:
        query = request.query_params
        return answer(
            _document(statement_for(account_for(query.get("account", "")), read_month(query.get("month", ""))))
        )


class MovementsCsv(ShopAPIView):
    needs = Permission.EXPORT

    @extend_schema(parameters=_OF_A_FILE, responses={(200, "text/csv"): OpenApiTypes.STR, "default": Error})
    def get(self, request: Request) -> StreamingHttpResponse:
        return exports.table_download(member=self.member, query=request.query_params, form="csv")


class MovementsXlsx(ShopAPIView):
    needs = Permission.EXPORT

    @extend_schema(parameters=_OF_A_FILE, responses={(200, XLSX): OpenApiTypes.BINARY, "default": Error})
    def get(self, request: Request) -> StreamingHttpResponse:
        return exports.table_download(member=self.member, query=request.query_params, form="xlsx")


class BookkeepingCsv(ShopAPIView):
    needs = Permission.EXPORT

    @extend_schema(parameters=_OF_A_FILE, responses={(200, "text/csv"): OpenApiTypes.STR, "default": Error})
    def get(self, request: Request) -> StreamingHttpResponse:
        return exports.plain_download(member=self.member, query=request.query_params)


def _document(statement: Statement) -> MonthStatement:
    account, span = statement.account, statement.span
    return MonthStatement(
        month=f"{statement.month:%Y-%m}",
        account=account.book.account if account.book else None,
        environment=account.environment or None,
        start=span.start if span else None,
        end=span.end if span else None,
        provisional=statement.is_provisional,
        caveats=statement.caveats,
        currencies=[_currency(section) for section in statement.sections],
        in_flight=[_item(one.at, one.kind, one.amount, one.paypal_id, one.action_id) for one in statement.in_flight],
        unguarded=[_item(one.row.at, one.kind, one.row.gross, one.row.paypal_id) for one in statement.unguarded],
    )


def _currency(section: Section) -> StatementCurrency:
    return StatementCurrency(
        currency=section.currency,
        opening=_balance(section.opening),
        lines=[
            StatementLine(type=one.kind, paypal_code=one.code or None, count=one.count, amount=one.amount.amount)
            for one in section.totals
        ],
        net=section.net.amount,
        closing=_balance(section.closing),
        difference=section.difference.amount if section.difference else None,
    )


def _balance(balance: Balance | None) -> StatementBalance | None:
    return StatementBalance(available=balance.available.amount, total=balance.total.amount) if balance else None


def _item(at: datetime, kind: str, amount: Money, paypal_id: str, action: str = "") -> StatementItem:
    return StatementItem(
        at=at,
        type=kind,
        amount=amount.amount,
        currency=amount.currency,
        paypal_id=paypal_id or None,
        action=action or None,
    )
