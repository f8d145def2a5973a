"""People's API tokens. Each makes their own; an owner also sees everyone's, and can revoke them."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from merchants.errors import NotFound, Refused
from merchants.forms.people import PowersForm, TokenForm
from merchants.models import Member, Token
from merchants.pages import ShopRequest, new_form_key, posted, read_or_post, require_first_sending, shop_page
from merchants.roles import Permission, Role
from merchants.tokens import create_own_token, revoke_tokens, set_powers


@read_or_post
@shop_page(is_sensitive_to_post=True)
def tokens(request: ShopRequest) -> HttpResponse:
    may_ask = request.member.can(Permission.ASK)
    form = TokenForm(posted(request), may_ask=may_ask)
    secret, status = None, 400 if form.is_bound else 200
    if form.is_valid():
        try:
            require_first_sending(request)
            secret = create_own_token(
                member=request.member, label=form.cleaned_data["label"], full_until=form.full_until
            )
            form, status = TokenForm(may_ask=may_ask), 200
        except Refused as refusal:
            form.add_refusal(refusal)
            status = refusal.status
    seen = list(_seen_by(request.member))
    context = {
        "form": form,
        "form_key": new_form_key(),
        "secret": secret,
        "own": [token for token in seen if token.member_id == request.member.pk],
        "others": [token for token in seen if token.member_id != request.member.pk],
    }
    return render(request, "people/tokens.html", context, status=status)


@require_POST
@shop_page(is_sensitive=True)
def powers(request: ShopRequest, token_id: int) -> HttpResponse:
    token = _found(_seen_by(request.member).filter(pk=token_id, member=request.member))
    form = PowersForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    set_powers(token=token, full_until=form.full_until, actor=request.member.actor)
    messages.success(request, _("The token's powers are changed."))
    return redirect("tokens", request.shop.pk)


@require_POST
@shop_page(is_sensitive=True)
def revoke(request: ShopRequest, token_id: int) -> HttpResponse:
    chosen = _seen_by(request.member).filter(pk=token_id)
    _found(chosen)
    revoke_tokens(chosen, shop_id=request.shop.pk, actor=request.member.actor)
    messages.success(request, _("That token no longer works."))
    return redirect("tokens", request.shop.pk)


def _seen_by(member: Member) -> QuerySet[Token]:
    live = Token.objects.filter(revoked_at=None, member__is_active=True).exclude(member__role=Role.AGENT)
    seen = live if member.can(Permission.MANAGE) else live.filter(member=member)
    return seen.select_related("member__user").order_by("-pk")


def _found(chosen: QuerySet[Token]) -> Token:
    if (token := chosen.first()) is None:
        raise NotFound("not_found", _("There is no such token. It may have been revoked."))
    return token
