from django.http import HttpResponse
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from config.status import status_for
from merchants.pages import ShopRequest, fragments, shop_page, unchanged


@require_safe
@shop_page()
def status(request: ShopRequest) -> HttpResponse:
    current = status_for(request.member)
    seen = request.GET.get("seen", "")
    if seen == current.version:
        return unchanged()
    if "." in seen and seen.partition(".")[0] != current.version.partition(".")[0]:
        # The page shows another environment's badge, records and forms.
        return HttpResponseClientRefresh()
    return fragments(request, "frame/status.html", {"status": current})
