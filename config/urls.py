from django.urls import include, path

from config import health, metrics
from config.routes import AREAS
from config.views import errors
from paypal_gateway.webhooks.views import paypal_webhook

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("readyz", health.readyz, name="readyz"),
    path("metrics", metrics.metrics, name="metrics"),
    path("webhooks/paypal/<slug:key>", paypal_webhook, name="paypal_webhook"),
    path("api/v1/", include(([route for area in AREAS for route in area.api], "api"))),
    path("s/<slug:shop>/", include([route for area in AREAS for route in area.in_a_shop])),
    *(route for area in AREAS for route in area.outside),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
