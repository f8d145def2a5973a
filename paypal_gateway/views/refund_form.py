from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext_lazy as _

from agent.tool_form import ToolForm
from approvals.catalogue.payments import CreateRefund
from merchants.models import Member
from paypal_gateway.models import Payment


class RefundForm(ToolForm):
    other_currency = _("This payment was made in {currency}. Write the amount in that currency, as a number alone.")
    already_sent = _("This form has asked for a refund already. Send it again only to ask for another.")

    def __init__(
        self, data: QueryDict | None, *, member: Member, payment: Payment, files: "MultiValueDict[str, UploadedFile]"
    ) -> None:
        fixed = {"capture_id": payment.paypal_id, "currency": payment.currency}
        super().__init__(data, tool=CreateRefund(), member=member, fixed=fixed, files=files)
