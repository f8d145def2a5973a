"""Pay runs: a file is checked, shown, and then sent as one action."""

import io
from typing import Any

from django import forms
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from agent.tool_form.known import currencies
from approvals.access import require_switched_on
from approvals.catalogue.payouts import CreatePayout
from approvals.pay_runs.checking import check
from approvals.pay_runs.files import MOST_BYTES
from approvals.pay_runs.reading import read_file
from approvals.pay_runs.sending import seal, send
from approvals.pay_runs.template import template
from merchants.errors import Conflict, Invalid
from merchants.forms import PageForm
from merchants.models import Member, Payee
from merchants.pages import ShopRequest, read_or_post, shop_page
from merchants.roles import Permission


class FileForm(PageForm):
    file = forms.FileField(
        label=_("File"),
        help_text=_("CSV or XLSX, with up to 1,000 payouts."),
        allow_empty_file=True,
        widget=forms.FileInput({"accept": ".csv,.xlsx,.txt,.tsv"}),
    )
    sheet = forms.CharField(label=_("Sheet"), required=False, strip=False, widget=forms.Select)
    currency = forms.ChoiceField(label=_("Currency"), help_text=_("For amounts that name none."), choices=currencies)


@read_or_post
@shop_page(Permission.ASK)
def pay_run(request: ShopRequest) -> HttpResponse:
    require_switched_on(CreatePayout())
    if "run" in request.POST:
        try:
            return redirect(
                send(request.POST["run"], member=request.member, is_deliberate_repeat="again" in request.POST)
            )
        except (Conflict, Invalid) as refusal:
            context = {"form": FileForm(), "problem": refusal.message}
            return render(request, "approvals/pay_run.html", context, status=refusal.status)
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    shown = _checked(form, request.member) if form.is_valid() else {}
    return render(request, "approvals/pay_run.html", {"form": form} | shown, status=400 if form.errors else 200)


@require_safe
@shop_page(Permission.ASK)
def download_template(request: ShopRequest) -> FileResponse:
    content = template(request.member.language, right_to_left=translation.get_language_bidi())
    return FileResponse(io.BytesIO(content), as_attachment=True, filename="pay-run.xlsx")


def _checked(form: FileForm, member: Member) -> dict[str, Any]:
    given = form.cleaned_data
    try:
        reading = read_file(
            given["file"].read(MOST_BYTES + 1),
            currency=given["currency"],
            payees=list(Payee.objects.all()),
            sheet_name=given["sheet"],
        )
        run = check(reading.rows, currency=reading.currency, member=member)
    except Invalid as refusal:
        form.add_refusal(refusal)
        form.fields["sheet"].widget.choices = [(name, name) for name in refusal.details.get("sheets", ())]
        return {}
    sealed = seal(run.arguments, member=member, earlier=run.earlier) if run.arguments and run.can_be_sent else ""
    return {"run": run, "sealed": sealed, "remarks": reading.remarks, "file_name": given["file"].name}
