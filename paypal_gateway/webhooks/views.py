"""Where PayPal posts. The key in the address names the connection, and the signature is the only credential."""

from http import HTTPStatus

from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.utils.log import log_response
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from django_scopes import scopes_disabled

from merchants.errors import NotFound, Refused, TooLarge
from merchants.tenancy import in_shop
from paypal_gateway.models import Connection
from paypal_gateway.webhooks.intake import Receipt, receive

LARGEST_BODY_BYTES = 256 * 1024


@csrf_exempt
@require_POST
def paypal_webhook(request: HttpRequest, key: str) -> JsonResponse:
    try:
        connection = _connection(key)
        with in_shop(connection.shop):
            receipt = receive(connection=connection, headers=request.headers, body=_body(request), now=timezone.now())
    except Refused as refusal:
        response = JsonResponse({"error": {"code": refusal.code, "message": refusal.message}}, status=refusal.status)
        # Django would log a 503 as an error of ours, and anyone can cause one.
        log_response("Refused a delivery: %s", refusal.code, response=response, request=request, level="warning")
        return response
    return JsonResponse({"status": receipt}, status=HTTPStatus.ACCEPTED if receipt == Receipt.HELD else HTTPStatus.OK)


def _connection(key: str) -> Connection:
    with scopes_disabled():
        connection = Connection.objects.filter(webhook_key=key, is_active=True).select_related("shop").first()
    if connection is None:
        raise NotFound("not_found", _("No PayPal connection has this address."))
    return connection


def _body(request: HttpRequest) -> bytes:
    body = request.read(LARGEST_BODY_BYTES + 1)
    if len(body) > LARGEST_BODY_BYTES:
        raise TooLarge("too_large", _("This is larger than any event of PayPal's."))
    return body
