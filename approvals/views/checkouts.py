from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from approvals.checkouts import renewing
from approvals.selectors import seen_by
from merchants.pages import ShopRequest, shop_page
from merchants.roles import Permission


@require_POST
@shop_page(Permission.ASK)
def renew(request: ShopRequest, action_id: UUID) -> HttpResponse:
    return redirect(renewing.renew(member=request.member, action=seen_by(request.member, action_id)))
