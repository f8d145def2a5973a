"""The checklist, and the shop's own details."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from approvals.access import active_policy
from config.models import Checklist
from config.shops import describe_shop
from config.starting import checklist
from config.starting.forms import DetailsForm
from merchants.pages import ShopRequest, posted, read_or_post, shop_page
from merchants.roles import Permission
from paypal_gateway.connections import current_connection
from policy.services import active_version


@read_or_post
@shop_page(Permission.MANAGE)
def setup(request: ShopRequest) -> HttpResponse:
    if request.POST.get("do") == "keep_policy":
        checklist.keep_the_policy(member=request.member)
        return redirect("setup", request.shop.pk)
    if request.POST.get("do") == "dismiss":
        checklist.dismiss(member=request.member)
        return redirect("shop", request.shop.pk)
    steps = checklist.steps(request.shop.pk)
    context = {
        "steps": steps,
        "done": sum(step.is_done for step in steps),
        "current": next((step for step in steps if not step.is_done), None),
        "is_open": Checklist.objects.exists(),
        "currencies": active_policy().currencies,
        "connection": current_connection(),
    }
    return render(request, "setup/checklist.html", context)


@read_or_post
@shop_page(Permission.MANAGE, is_sensitive=True)
def shop_settings(request: ShopRequest) -> HttpResponse:
    shop, currencies = request.shop, active_policy().currencies
    initial = {"name": shop.name, "language": shop.language, "time_zone": shop.time_zone}
    form = DetailsForm(posted(request), initial=initial)
    if active_version().number == 1 and currencies:
        form.initial["currency"] = currencies[0]
    else:
        # A preset would replace rules that someone has written, so the policy's own page changes their currencies.
        del form.fields["currency"]
    if not form.is_valid():
        context = {"form": form, "currencies": currencies}
        return render(request, "setup/shop.html", context, status=400 if form.is_bound else 200)
    currency = form.cleaned_data.pop("currency", None)
    describe_shop(member=request.member, **form.cleaned_data)
    if currency and currency not in currencies:
        return redirect(f"{reverse('policy_presets', args=[shop.pk])}?currency={currency}")
    with translation.override(request.member.language):
        messages.success(request, _("The shop's details are saved."))
    return redirect("setup" if checklist.next_step(request.member) else "shop_settings", shop.pk)
