"""The owners' morning mail. It names no customer, since a mail cannot be erased."""

import json
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any, TypeVar

from babel.lists import format_list
from django.conf import settings
from django.db.models import Count, Model, QuerySet, Sum
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from approvals import states
from approvals.catalogue import sentence_of
from approvals.models import Action, Movement
from approvals.selectors import actions, needing_attention
from audit.checkpoints import file_name
from audit.periods import Period
from audit.selectors import entries
from merchants.mail import one_line, send_mail
from merchants.models import Member, Shop
from merchants.money import Money
from merchants.text import isolate
from merchants.wording import as_written, render, show_day, show_time
from paypal_gateway.models import Dispute, Invoice, Payment, PayoutItem, Refund

_MOST_LISTED = 5
_SOON = timedelta(days=3)

Row = TypeVar("Row", bound=Model)


def send_letter(owner: Member, *, period: Period, signed: dict[str, Any]) -> bool:
    """In the active language. `period` is what "moved" covers; the rest is as things stand now."""
    shop = owner.shop
    waiting = actions().filter(state__in=states.WAITING).order_by("created_at")
    disputes = _mirror(Dispute).exclude(status=Dispute.CLOSED).filter(respond_by__isnull=False).order_by("respond_by")
    days = " – ".join(show_day(day) for day in dict.fromkeys((period.first, period.last)) if day)
    sections = {
        _("What moved: {days}").format(days=days): _moved(shop, period) or [_("No money moved.")],
        _("What waits"): _waits(shop, waiting) or [_("Nothing waits for anyone.")],
        _("What is due"): _due(shop, disputes) or [_("Nothing is due.")],
        _("Your checkpoint"): [
            _("Keep this mail. Its attachment shows later whether the log was rewritten, up to entry {size}.").format(
                size=signed["checkpoint"]["size"]
            ),
            f"tillguard audit verify {shop.pk}-audit.jsonl --checkpoint {file_name(signed)}",
            _link("audit", shop),
        ],
    }
    headline = _("{shop}, {day}. Waiting: {waiting}. Disputes to answer: {disputes}.").format(
        shop=shop.name, day=show_day(timezone.localdate()), waiting=waiting.count(), disputes=disputes.count()
    )
    parts = (part for title, items in sections.items() for part in ([title], "\n".join(items).split("\n")))
    checkpoint = (file_name(signed), json.dumps(signed).encode(), "application/json")
    return send_mail(to=owner.user.email, subject=headline, paragraphs=list(parts), attachments=[checkpoint])


def _moved(shop: Shop, period: Period) -> list[str]:
    """The totals are PayPal's, so they include what did not pass the guard."""
    made = period.lookups("created_at")
    totals = {
        _("Payments received: {count}, for {total}."): _mirror(Payment).filter(status__in=Payment.PAID, **made),
        _("Refunds: {count}, for {total}."): _mirror(Refund).filter(status__in=["COMPLETED", "PENDING"], **made),
        _("Payouts that arrived: {count}, for {total}."): _mirror(PayoutItem).filter(status="SUCCESS", **made),
    }
    lines = [line for sentence, rows in totals.items() if (line := _total(sentence, rows))]
    sent = Movement.objects.filter(state=Movement.State.SENT, **period.lookups("sent_at")).exclude(effect="")
    paid = actions().filter(pk__in=sent.values("action")).order_by("created_at")
    lines += _listed(paid, _action, more=_link("audit", shop))
    log = entries(shop.pk).filter(**period.lookups("at"))
    if outside := log.filter(type="refund.made_outside").count():
        lines.append(_("Refunds that were found to be made outside Tillguard: {count}.").format(count=outside))
    if denied := log.filter(type="action.denied").count():
        lines.append(_("Requests that the guard denied: {count}.").format(count=denied))
    return lines


def _waits(shop: Shop, waiting: QuerySet[Action]) -> list[str]:
    lines = [_("The shop is frozen: no money leaves it.")] if shop.is_frozen else []
    lines += _listed(waiting, _action, more=_link("approvals", shop))
    if troubled := needing_attention().exclude(state__in=states.WAITING).count():
        lines += [_("Requests that need attention: {count}.").format(count=troubled), _link("attention", shop)]
    return lines


def _due(shop: Shop, disputes: QuerySet[Dispute]) -> list[str]:
    today, unpaid = timezone.localdate(), _mirror(Invoice).filter(status__in=Invoice.UNPAID)
    invoices = {
        _("Overdue invoices: {count}, for {total}."): unpaid.filter(due_date__lt=today),
        _("Invoices due within three days: {count}, for {total}."): unpaid.filter(
            due_date__range=(today, today + _SOON)
        ),
    }
    totals = (_total(sentence, rows, field="due_minor") for sentence, rows in invoices.items())
    return _listed(disputes, _dispute, more=_link("area", shop, "disputes")) + list(filter(None, totals))


def _action(action: Action) -> str:
    standing = _("{state}. Asked by {name}.").format(
        state=action.get_state_display(), name=isolate(one_line(action.requester.name))
    )
    return f"- {render(sentence_of(action))}\n  {standing}\n  {settings.PUBLIC_URL}{action.get_absolute_url()}"


def _dispute(dispute: Dispute) -> str:
    deadline = dispute.respond_by or timezone.now()
    sentence = (
        _("The dispute {id} over {amount} had to be answered by {time}.")
        if deadline < timezone.now()
        else _("Answer the dispute {id} over {amount} by {time}.")
    ).format(id=as_written(dispute.paypal_id), amount=as_written(dispute.amount.display()), time=show_time(deadline))
    return f"- {sentence}\n  {_link('record', dispute.shop, 'disputes', dispute.paypal_id)}"


def _listed(rows: QuerySet[Row], show: Callable[[Row], str], *, more: str) -> list[str]:
    lines = [show(row) for row in rows[:_MOST_LISTED]]
    rest = rows.count() - len(lines)
    return [*lines, "- " + _("And {count} more:").format(count=rest) + f"\n{more}"] if rest > 0 else lines


def _total(sentence: str, rows: QuerySet[Any], *, field: str = "amount_minor") -> str:
    sums = list(rows.order_by("currency").values_list("currency").annotate(Sum(field), Count("pk")))
    amounts = (as_written(Money(int(minor), currency).display()) for currency, minor, __ in sums)
    return sentence.format(count=sum(count for *__, count in sums), total=_joined(amounts)) if sums else ""


def _mirror(model: Any) -> QuerySet[Any]:
    rows: QuerySet[Any] = model.objects.filter(connection__is_active=True)
    return rows


def _joined(parts: Iterable[str]) -> str:
    return format_list(list(parts), locale=translation.get_language())


def _link(route: str, shop: Shop, *parts: str) -> str:
    return f"{settings.PUBLIC_URL}{reverse(route, args=[shop.pk, *parts])}"
