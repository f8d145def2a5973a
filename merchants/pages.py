"""What every page of a shop shares: sign-in, membership, the shop's scope and language, and refusals."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, cast

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils import translation
from django.utils.cache import add_never_cache_headers

from merchants.errors import Refused
from merchants.models import Member, Shop, User
from merchants.roles import Permission
from merchants.selectors import memberships
from merchants.services import logging_refusals
from merchants.tenancy import in_shop

P = ParamSpec("P")


class ShopRequest(HttpRequest):
    member: Member
    shop: Shop


def shop_page(
    needs: Permission = Permission.READ,
) -> Callable[[Callable[Concatenate[ShopRequest, P], HttpResponseBase]], Callable[..., HttpResponseBase]]:
    """For views under /s/<shop>/. To anyone who is not a member, the shop does not exist."""

    def decorate(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
        @wraps(view)
        def page(plain_request: HttpRequest, shop: str, **parameters: Any) -> HttpResponseBase:
            if not isinstance(plain_request.user, User):
                return redirect_to_login(plain_request.get_full_path())
            member = memberships(plain_request.user).filter(shop=shop).first()
            if member is None:
                raise Http404
            request = cast(ShopRequest, plain_request)
            request.member, request.shop = member, member.shop
            with in_shop(member.shop), translation.override(member.language):
                try:
                    with logging_refusals(member, operation=needs.value):
                        member.require(needs)
                    response = view(request, **parameters)
                except Refused as refusal:
                    response = render(request, "refused.html", {"refusal": refusal}, status=refusal.status)
            response["Content-Language"] = member.language
            add_never_cache_headers(response)
            return response

        return page

    return decorate
