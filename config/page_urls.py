"""The pages."""

from django.urls import path
from django.views.generic import TemplateView

urlpatterns = [
    path("checkout/return", TemplateView.as_view(template_name="paypal_gateway/return.html"), name="checkout_return"),
    path("s/<slug:shop>/actions/<uuid:action_id>", TemplateView.as_view(), name="action"),
    path("s/<slug:shop>/payments/<slug:capture_id>", TemplateView.as_view(), name="payment"),
]
