"""The one page on which an owner reviews a restore, and lifts its freeze."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from approvals.recovery.gaps import open_restore
from approvals.recovery.reviewing import finish_review, review_of
from merchants.errors import Conflict, Invalid, Refused
from merchants.models import Token
from merchants.pages import ShopRequest, read_or_post, shop_page
from merchants.roles import Permission
from merchants.tokens import revoke_tokens
from paypal_gateway.event_codes import kind_of

_ROWS_A_PAGE = 100


@sensitive_post_parameters("proof")
@read_or_post
@shop_page(Permission.MANAGE, is_sensitive_to_post=True)
def restore(request: ShopRequest) -> HttpResponse:
    refusal: Refused | None = None
    if request.method == "POST":
        try:
            seen, has_looked = request.POST.get("seen", ""), "compared" in request.POST
            finish_review(member=request.member, seen=seen, has_looked_in_paypal=has_looked)
        except (Conflict, Invalid) as error:
            refusal = error
        else:
            messages.success(
                request, _("The freeze has been lifted. What it stopped waits for a manager to release it.")
            )
            return redirect("approvals", request.shop.pk)
    unreviewed = open_restore()
    if unreviewed is None:
        return redirect("freeze", request.shop.pk)
    review = review_of(unreviewed)
    page = Paginator(review.transactions, _ROWS_A_PAGE).get_page(request.GET.get("page"))
    rows = [(row, kind_of(row.code, is_debit=row.gross_minor < 0)) for row in page]
    context = {"review": review, "page": page, "transactions": rows, "refusal": refusal}
    return render(request, "approvals/restore.html", context, status=refusal.status if refusal else 200)


@sensitive_post_parameters("proof")
@require_POST
@shop_page(Permission.MANAGE, is_sensitive=True)
def revoke_token(request: ShopRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=token_id)
    revoke_tokens(Token.objects.filter(pk=token.pk), shop_id=request.shop.pk, actor=request.member.actor)
    return redirect("restore", request.shop.pk)
