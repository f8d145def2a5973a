"""One's own name, password and second factor, and showing again that it is oneself."""

import segno
from allauth.mfa.adapter import get_adapter
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from merchants import accounts, proof, second_factor
from merchants.errors import Refused
from merchants.forms.accounts import CodeForm, NameForm, PasswordForm
from merchants.models import User
from merchants.pages import new_form_key, own_page, posted, read_or_post, require_first_sending, unchanged
from merchants.selectors import memberships
from merchants.sign_ins import end_sign_ins, record_everywhere

_SET_UP_WITHIN_SECONDS = 3600


@sensitive_post_parameters("proof")
@read_or_post
@own_page
def prove(request: HttpRequest, user: User) -> HttpResponse:
    if request.method == "POST":
        try:
            proof.check(request, user, request.POST.get("proof", ""))
        except Refused as refusal:
            return proof.question(request, user, refusal=refusal)
    elif not proof.is_proven(request):
        return proof.question(request, user, status=200)
    if getattr(request, "htmx", False):
        return unchanged()
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
    return redirect(wanted if is_ours else "home")


@read_or_post
@own_page
def security(request: HttpRequest, user: User) -> HttpResponse:
    form = NameForm(posted(request), initial={"name": user.name})
    if form.is_valid():
        # Approvers know a requester by their name.
        if asking := proof.ask_again(request):
            return asking
        accounts.rename(user=user, name=form.cleaned_data["name"])
        return _done(request, _("Your name is saved."))
    context = {
        "form": form,
        "form_key": new_form_key(),
        "places": memberships(user),
        "has_second_factor": proof.has_second_factor(user),
        "codes_left": second_factor.recovery_codes_left(user),
    }
    return render(request, "account/security.html", context, status=400 if form.is_bound else 200)


@sensitive_post_parameters("password", "proof")
@read_or_post
@own_page
def password(request: HttpRequest, user: User) -> HttpResponse:
    if asking := proof.ask_again(request):
        return asking
    form = PasswordForm(posted(request))
    if not form.is_valid():
        return render(request, "account/password.html", {"form": form}, status=400 if form.is_bound else 200)
    accounts.change_password(user=user, password=form.cleaned_data["password"])
    update_session_auth_hash(request, user)
    return _done(request, _("Your password is changed, and your other devices are signed out."))


@sensitive_post_parameters("code", "proof")
@read_or_post
@own_page
def set_up_second_factor(request: HttpRequest, user: User) -> HttpResponse:
    if proof.has_second_factor(user):
        return redirect("security")
    if asking := proof.ask_again(request):
        return asking
    # Until a code shows that the app has it, the secret is kept only in the form.
    signer = signing.TimestampSigner(salt=f"second-factor:{user.get_session_auth_hash()}")
    try:
        secret = signer.unsign(request.POST.get("sealed", ""), max_age=_SET_UP_WITHIN_SECONDS)
        form = CodeForm(request.POST)
    except signing.BadSignature:
        secret = second_factor.new_secret()
        form = CodeForm(initial={"sealed": signer.sign(secret)})
    if form.is_valid():
        try:
            codes = second_factor.turn_on(user=user, secret=secret, code=form.cleaned_data["code"])
        except Refused as refusal:
            form.add_refusal(refusal)
        else:
            update_session_auth_hash(request, user)
            return _recovery_codes(request, codes)
    link = get_adapter().build_totp_url(user, secret)
    drawing = segno.make_qr(link, error="m").svg_inline(dark="#000", light="#fff", omitsize=True)
    context = {
        "form": form,
        "link": link,
        "qr_code": SafeString(drawing),
        "key": " ".join(secret[start : start + 4] for start in range(0, len(secret), 4)),
        "has_lapsed": request.method == "POST" and not form.is_bound,
    }
    return render(request, "account/second_factor.html", context, status=400 if request.method == "POST" else 200)


@require_POST
@own_page
def turn_off_second_factor(request: HttpRequest, user: User) -> HttpResponse:
    if asking := proof.ask_again(request):
        return asking
    second_factor.turn_off(user=user)
    return _done(request, _("Your second factor is off."))


@require_POST
@own_page
def renew_recovery_codes(request: HttpRequest, user: User) -> HttpResponse:
    if asking := proof.ask_again(request):
        return asking
    try:
        require_first_sending(request)
        return _recovery_codes(request, second_factor.renew_recovery_codes(user=user))
    except Refused:
        return redirect("security")


@require_POST
@own_page
def sign_out_elsewhere(request: HttpRequest, user: User) -> HttpResponse:
    end_sign_ins(user)
    update_session_auth_hash(request, user)
    record_everywhere(user, "person.signed_out_elsewhere")
    return _done(request, _("Your other devices are signed out."))


def _recovery_codes(request: HttpRequest, codes: list[str]) -> HttpResponse:
    return render(request, "account/recovery_codes.html", {"codes": codes})


def _done(request: HttpRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("security")
