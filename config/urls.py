from django.urls import include, path

from config import health
from config.views import errors
from paypal_gateway.webhooks.views import paypal_webhook

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("readyz", health.readyz, name="readyz"),
    path("webhooks/paypal/<slug:key>", paypal_webhook, name="paypal_webhook"),
    path("api/v1/", include("config.api_urls")),
    path("", include("config.page_urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
