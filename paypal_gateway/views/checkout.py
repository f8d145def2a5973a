from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe


@require_safe
def checkout_return(request: HttpRequest) -> HttpResponse:
    """Where PayPal sends a buyer. Anyone can open it with any query, so it says nothing about a payment."""
    return render(request, "paypal_gateway/return.html", {"has_left": "cancelled" in request.GET})
