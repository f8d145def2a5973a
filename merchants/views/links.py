"""Pages for people who are not signed in: accepting an invitation, and setting a forgotten password."""

from typing import Any

from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from merchants import invitations, resets
from merchants.errors import Refused
from merchants.forms.accounts import AddressForm, NewAccountForm, PasswordForm
from merchants.models import Invitation, User
from merchants.pages import posted, read_or_post
from merchants.sign_ins import sign_in


@sensitive_post_parameters("password")
@read_or_post
@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening the link changes nothing, since mail scanners and chat previews open links too."""
    invitation = invitations.invitation_with(secret)
    if invitation is None:
        return _dead_link(request)
    chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
    if chosen not in dict(settings.LANGUAGES):
        # Many phones are in English whoever holds them. One in another language says what its holder reads.
        phones = translation.get_language_from_request(request)
        chosen = "" if phones == settings.LANGUAGE_CODE else phones
    language = chosen or invitation.shop.language
    with translation.override(language):
        if isinstance(request.user, User):
            response = _join_signed_in(request, invitation, request.user)
        else:
            response = _join_signed_out(request, invitation, language=chosen)
    response["Content-Language"] = language
    return response


@read_or_post
@never_cache
def forgot_password(request: HttpRequest) -> HttpResponse:
    form = AddressForm(request.POST if request.method == "POST" and settings.SENDS_MAIL else None)
    context = {"form": form, "sends_mail": settings.SENDS_MAIL}
    if not form.is_valid():
        return render(request, "account/forgot.html", context, status=400 if form.is_bound else 200)
    email = form.cleaned_data["email"]
    if not ratelimit.consume(request, action="reset_password", key=email):
        form.add_error(
            None, _("Several links have been asked for already. Look in your mail, or try again in an hour.")
        )
        return render(request, "account/forgot.html", context, status=429)
    resets.ask_by_mail(email=email)
    messages.success(request, _("If that address has an account, a link is on its way to it. It works for an hour."))
    return redirect("account_login")


@sensitive_post_parameters("password")
@read_or_post
@never_cache
def reset_password(request: HttpRequest, secret: str) -> HttpResponse:
    reset = resets.reset_with(secret)
    if reset is None:
        return _dead_link(request)
    form = PasswordForm(posted(request))
    if not form.is_valid():
        context = {"form": form, "email": reset.user.email}
        return render(request, "account/reset.html", context, status=400 if form.is_bound else 200)
    try:
        resets.use(reset=reset, password=form.cleaned_data["password"])
    except Refused:
        return _dead_link(request)
    logout(request)
    messages.success(request, _("Your password is set. Sign in with it."))
    return redirect("account_login")


def _join_signed_in(request: HttpRequest, invitation: Invitation, user: User) -> HttpResponse:
    if user.email != invitation.email:
        return _invitation_page(request, invitation, "sign_out", status=403 if request.method == "POST" else 200)
    if request.method != "POST":
        return _invitation_page(request, invitation, "accept")
    try:
        invitations.join(invitation=invitation, user=user)
    except Refused as refusal:
        return _invitation_page(request, invitation, "accept", refusal=refusal, status=refusal.status)
    return redirect("shop", invitation.shop_id)


def _join_signed_out(request: HttpRequest, invitation: Invitation, *, language: str) -> HttpResponse:
    holder = User.objects.filter(email=invitation.email).first()
    may_displace = holder is not None and invitations.may_displace(invitation, holder)
    displaces = may_displace and "afresh" in request.GET
    if holder and not displaces:
        status = 403 if request.method == "POST" else 200
        return _invitation_page(request, invitation, "sign_in", may_displace=may_displace, status=status)
    form = NewAccountForm(posted(request))
    status = 400 if form.is_bound else 200
    if form.is_valid():
        try:
            member = invitations.join_as_new(
                invitation=invitation, language=language, displaces=displaces, **form.cleaned_data
            )
        except Refused as refusal:
            form.add_refusal(refusal)
            status = refusal.status
        else:
            sign_in(request, member.user)
            return redirect("shop", invitation.shop_id)
    return _invitation_page(request, invitation, "new_account", form=form, displaces=displaces, status=status)


def _invitation_page(
    request: HttpRequest, invitation: Invitation, step: str, *, status: int = 200, **extra: Any
) -> HttpResponse:
    return render(request, "account/join.html", {"invitation": invitation, "step": step, **extra}, status=status)


def _dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "account/dead_link.html", status=404)
