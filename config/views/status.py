from django.http import HttpResponse
from django.views.decorators.http import require_safe

from config.status import status_for
from merchants.pages import ShopRequest, fragments, shop_page, unchanged


@require_safe
@shop_page()
def status(request: ShopRequest) -> HttpResponse:
    current = status_for(request.member)
    if request.GET.get("seen") == current.version:
        return unchanged()
    return fragments(request, "frame/status.html", {"status": current})
