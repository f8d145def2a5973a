"""The overview, the month's statement, and the page of exports."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any
from urllib.parse import urlencode

from babel.dates import format_date
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_safe

from approvals.reports import exports
from approvals.reports.accounts import Account, account_for, every_book
from approvals.reports.overview import overview_for
from approvals.reports.statement import read_month, statement_for
from audit.periods import Period
from merchants.errors import Invalid
from merchants.pages import ShopRequest, shop_page
from merchants.roles import Permission
from merchants.wording import readers_locale, show_day
from paypal_gateway.books import month_after

_MONTHS_OFFERED = 3


@require_safe
@shop_page()
def overview(request: ShopRequest) -> HttpResponse:
    context = {"overview": overview_for(request.member, account_for())}
    return render(request, "reports/overview.html", context | _frame(request))


@require_safe
@shop_page()
def statement(request: ShopRequest) -> HttpResponse:
    account, month = account_for(request.GET.get("account", "")), read_month(request.GET.get("month", ""))
    first = timezone.localdate(account.covered[0].start).replace(day=1) if account.covered else month
    months = sorted({month, *_months_back_to(first)}, reverse=True)
    context = {
        "statement": statement_for(account, month),
        "month_name": _name(month),
        "months": [(f"{one:%Y-%m}", _name(one), one == month) for one in months],
        "export_query": _query(request, _whole(request, month)),
        "now": timezone.now(),
    }
    return render(request, "reports/statement.html", context | _frame(request, account))


@require_safe
@shop_page(Permission.EXPORT)
def exports_page(request: ShopRequest) -> HttpResponse:
    """It opens on the last whole month."""
    account = account_for(request.GET.get("account", ""))
    this_month = timezone.localdate().replace(day=1)
    recent = _months_back_to((this_month - timedelta(days=31 * _MONTHS_OFFERED)).replace(day=1))[:_MONTHS_OFFERED]
    is_chosen = "from" in request.GET or "to" in request.GET
    typed = request.GET if is_chosen else _whole(request, recent[1]).days
    periods = [(_name(month), _whole(request, month)) for month in recent]
    periods.append((_("All days"), Period(zone=request.shop.zone)))
    context = _frame(request, account) | {
        "first": typed.get("from", ""),
        "last": typed.get("to", ""),
        "choices": [(name, _query(request, one), one.days == _given(typed)) for name, one in periods],
    }
    try:
        period = exports.period_in(typed, request.member)
    except Invalid as refusal:
        return render(request, "reports/exports.html", context | {"problem": refusal.message}, status=400)
    context |= {
        "period_name": " \N{EN DASH} ".join(show_day(day) if day else "…" for day in (period.first, period.last))
        if period.days
        else _("All days"),
        "month": f"{min(period.first or this_month, this_month):%Y-%m}",
        "query": _query(request, period),
        "log_query": urlencode(period.days),
        "gaps": account.gaps(period.start, period.end),
        "currencies": exports.currencies_in(exports.rows_in(account, period)),
    }
    return render(request, "reports/exports.html", context)


@require_GET
@shop_page(Permission.EXPORT)
def movements(request: ShopRequest, form: str) -> StreamingHttpResponse:
    return exports.table_download(member=request.member, query=request.GET, form=form)


@require_GET
@shop_page(Permission.EXPORT)
def bookkeeping(request: ShopRequest) -> StreamingHttpResponse:
    return exports.plain_download(member=request.member, query=request.GET)


def _frame(request: ShopRequest, account: Account | None = None) -> dict[str, Any]:
    """Other accounts are offered only where the shop has had any."""
    others = [book for book in every_book() if book != account.book] if account else []
    return {"may_export": request.member.can(Permission.EXPORT), "account": account, "other_books": others}


def _given(query: Mapping[str, Any]) -> dict[str, str]:
    return {name: query[name] for name in ("from", "to") if query.get(name)}


def _months_back_to(first: date) -> list[date]:
    months = [timezone.localdate().replace(day=1)]
    while months[-1] > first:
        months.append((months[-1] - timedelta(days=1)).replace(day=1))
    return months


def _whole(request: ShopRequest, month: date) -> Period:
    return Period(zone=request.shop.zone, first=month, last=month_after(month) - timedelta(days=1))


def _query(request: ShopRequest, period: Period) -> str:
    account = {"account": number} if (number := request.GET.get("account")) else {}
    return urlencode({"from": "", "to": ""} | period.days | account)


def _name(month: date) -> str:
    return format_date(month, "LLLL y", locale=readers_locale())
