"""The wallet's page, an agent's tasks, and undoing a purchase."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from approvals.catalogue.arguments import Arguments
from approvals.catalogue.payees.arguments import Category, Code
from approvals.models import Channel, Task, Wallet
from approvals.purchases import tasks, undoing, wallets
from approvals.selectors import seen_by
from merchants.agents import agents
from merchants.errors import Refused
from merchants.forms import PageForm, TextField
from merchants.pages import ShopRequest, read_or_post, shop_page, unchanged
from merchants.roles import Permission
from paypal_gateway.forms import ConnectedForm

_MOST_ENDED_TASKS = 20


class _Description(Arguments):
    """Read as a payee's is, so that a mandate names both alike."""

    category: Category
    merchant_category_code: Code | None


class WalletForm(ConnectedForm):
    category = forms.CharField(
        label=_("Category"),
        max_length=50,
        help_text=_("One word, such as office. Mandates judge every purchase from the wallet by it."),
        widget=forms.TextInput(attrs={"dir": "auto"}),
    )
    merchant_category_code = forms.CharField(
        label=_("Merchant category code"),
        required=False,
        max_length=4,
        help_text=_("Optional. Four digits."),
        widget=forms.TextInput(attrs={"inputmode": "numeric", "dir": "ltr"}),
    )

    def description(self) -> dict[str, Any]:
        """Raises Invalid."""
        read = _Description.read({name: self.cleaned_data[name] or None for name in _Description.model_fields})
        return {"category": read.category, "merchant_category_code": read.merchant_category_code or ""}


class TaskForm(PageForm):
    instruction = TextField(
        label=_("What to buy"),
        max_length=Task.LONGEST,
        help_text=_("Name each thing and how many, as in “Order 2 toner cartridges”. A task is good for one purchase."),
    )


@read_or_post
@shop_page(Permission.MANAGE, is_sensitive=True)
def wallet(request: ShopRequest) -> HttpResponse:
    latest = wallets.latest_wallet()
    live = latest if latest and latest.state in Wallet.LIVE else None
    initial = {name: getattr(latest, name) for name in _Description.model_fields} if latest else None
    form = WalletForm(request.POST or None, initial=initial)
    if form.is_valid():
        try:
            if live and request.POST.get("wallet") == str(live.pk):
                wallets.describe(wallet=live, actor=request.member.actor, **form.description())
            else:
                wallets.begin_linking(
                    holder=request.member, drawn_for=form.cleaned_data["drawn_for"], **form.description()
                )
        except Refused as refusal:
            form.add_refusal(refusal)
        else:
            return redirect("wallet", request.shop.pk)
    context = {"wallet": live, "ended": None if live else latest, "form": form}
    return render(request, "purchases/wallet.html", context, status=400 if form.errors else 200)


@require_safe
@shop_page(Permission.MANAGE)
def wallet_progress(request: ShopRequest, wallet_id: UUID) -> HttpResponse:
    has_moved = get_object_or_404(Wallet.objects.all(), pk=wallet_id).state != request.GET.get("seen")
    return HttpResponseClientRefresh() if has_moved else unchanged()


@require_POST
@shop_page(Permission.MANAGE, is_sensitive=True)
def unlink_wallet(request: ShopRequest, wallet_id: UUID) -> HttpResponse:
    wallets.unlink(wallet=get_object_or_404(Wallet.objects.all(), pk=wallet_id), actor=request.member.actor)
    return redirect("wallet", request.shop.pk)


@read_or_post
@shop_page(Permission.MANAGE)
def agent_tasks(request: ShopRequest, agent_id: int) -> HttpResponse:
    agent, form = get_object_or_404(agents(), pk=agent_id), TaskForm(request.POST or None)
    if form.is_valid():
        try:
            tasks.issue_task(member=request.member, agent=agent, instruction=form.cleaned_data["instruction"])
        except Refused as refusal:
            form.add_refusal(refusal)
        else:
            return redirect("agent_tasks", request.shop.pk, agent.pk)
    waiting, purchases = list(tasks.open_tasks(agent.pk)), tasks.purchases_by_task(agent.pk)
    ended = Task.objects.filter(agent=agent).exclude(pk__in=[task.pk for task in waiting]).order_by("-issued_at")
    context = {
        "agent": agent,
        "form": form,
        "open_tasks": waiting,
        "ended": [(task, purchases.get(task.pk)) for task in ended[:_MOST_ENDED_TASKS]],
    }
    return render(request, "purchases/tasks.html", context, status=400 if form.errors else 200)


@require_POST
@shop_page(Permission.MANAGE)
def withdraw_task(request: ShopRequest, task_id: UUID) -> HttpResponse:
    task = get_object_or_404(Task.objects.all(), pk=task_id)
    tasks.withdraw_task(member=request.member, task=task)
    return redirect("agent_tasks", request.shop.pk, task.agent_id)


@require_POST
@shop_page(Permission.ASK)
def undo(request: ShopRequest, action_id: UUID) -> HttpResponse:
    purchase = seen_by(request.member, action_id)
    return redirect(undoing.undo(member=request.member, purchase=purchase, channel=Channel.FORM).action)
