from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from merchants.pages import ShopRequest, shop_page


@require_safe
@shop_page()
def settings_menu(request: ShopRequest) -> HttpResponse:
    return render(request, "merchants/settings_menu.html")
