"""A shop's people: inviting them, changing their roles, and removing them."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from approvals import staffing
from approvals.access import active_policy
from merchants import invitations, members, resets, second_factor, selectors
from merchants.errors import Refused
from merchants.forms.people import WHAT_ROLES_DO, InvitationForm, RoleForm, SafeguardsForm
from merchants.models import Invitation, Member
from merchants.pages import ShopRequest, new_form_key, posted, read_or_post, require_first_sending, shop_page
from merchants.roles import Permission
from merchants.text import isolate

_ROLES = [(role.label, what) for role, what in WHAT_ROLES_DO.items()]
_owners_page = shop_page(Permission.MANAGE, is_sensitive_to_post=True)


@read_or_post
@_owners_page
def people(request: ShopRequest) -> HttpResponse:
    form = InvitationForm(posted(request))
    if not form.is_valid():
        return _people_page(request, form, status=400 if form.is_bound else 200)
    email, role = form.cleaned_data["email"], form.cleaned_data["role"]
    try:
        require_first_sending(request)
        link = invitations.invite(
            owner=request.member, email=email, role=role, is_by_mail=request.POST.get("by") == "mail"
        )
    except Refused as refusal:
        form.add_refusal(refusal)
        return _people_page(request, form, status=refusal.status)
    if link:
        return _people_page(request, InvitationForm(), secret=link, invited=email)
    messages.success(request, _("The invitation is on its way to {email}.").format(email=isolate(email)))
    return redirect("people", request.shop.pk)


@require_POST
@_owners_page
def revoke_invitation(request: ShopRequest, invitation_id: int) -> HttpResponse:
    invitation = get_object_or_404(Invitation.objects.all(), pk=invitation_id)
    invitations.withdraw(owner=request.member, invitation_id=invitation.pk)
    messages.success(request, _("That invitation no longer works."))
    return redirect("people", request.shop.pk)


@read_or_post
@_owners_page
def person(request: ShopRequest, member_id: int) -> HttpResponse:
    shown = members.person(member_id)
    form = RoleForm(posted(request), initial={"role": shown.role})
    if not form.is_valid():
        return _person_page(request, shown, form=form, status=400 if form.is_bound else 200)
    changed = staffing.change_role(owner=request.member, member_id=member_id, role=form.cleaned_data["role"])
    said = _("{name} now has this role: {role}.").format(name=isolate(changed.name), role=changed.get_role_display())
    messages.success(request, said)
    _stay_signed_in(request, changed)
    return redirect("shop" if changed.pk == request.member.pk else "people", request.shop.pk)


@require_POST
@_owners_page
def reset_link(request: ShopRequest, member_id: int) -> HttpResponse:
    shown = members.person(member_id)
    require_first_sending(request)
    return _person_page(request, shown, secret=resets.link_from_owner(owner=request.member, member=shown))


@read_or_post
@_owners_page
def remove(request: ShopRequest, member_id: int) -> HttpResponse:
    if member_id == request.member.pk:
        return redirect("leave", request.shop.pk)
    if request.method != "POST":
        return render(request, "people/remove.html", {"shown": members.person(member_id)})
    removed = staffing.remove(by=request.member, member_id=member_id)
    messages.success(request, _("{name} is no longer in the shop.").format(name=isolate(removed.name)))
    return redirect("people", request.shop.pk)


@read_or_post
@shop_page(is_sensitive_to_post=True)
def leave(request: ShopRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "people/leave.html", {"is_last_owner": members.is_the_last_owner(request.member)})
    _stay_signed_in(request, staffing.remove(by=request.member, member_id=request.member.pk))
    return redirect("home")


@read_or_post
@_owners_page
def safeguards(request: ShopRequest) -> HttpResponse:
    form = SafeguardsForm(posted(request), shop=request.shop, currencies=active_policy().currencies)
    if form.is_valid():
        is_required = form.cleaned_data["requires_second_factor"]
        try:
            members.set_safeguards(
                owner=request.member, requires_second_factor=is_required, large_amounts=form.large_amounts
            )
        except Refused as refusal:
            form.add_refusal(refusal)
        else:
            messages.success(request, _("The approvers' safeguards are saved."))
            return redirect("people", request.shop.pk)
    return render(request, "people/safeguards.html", {"form": form}, status=400 if form.is_bound else 200)


def _stay_signed_in(request: ShopRequest, changed: Member) -> None:
    """Someone who steps down of their own accord keeps the sign-in that they did it with."""
    if changed.pk == request.member.pk:
        update_session_auth_hash(request, changed.user)


def _people_page(request: ShopRequest, form: InvitationForm, *, status: int = 200, **shown: str) -> HttpResponse:
    present = list(selectors.people().filter(is_active=True))
    theirs = second_factor.apps().filter(user__in=[one.user_id for one in present])
    context = {
        "form": form,
        "form_key": new_form_key(),
        "people": present,
        "with_second_factor": set(theirs.values_list("user_id", flat=True)),
        "invitations": invitations.open_invitations(),
        "now": timezone.now(),
        "roles": _ROLES,
        "sends_mail": settings.SENDS_MAIL,
    }
    return render(request, "people/people.html", context | shown, status=status)


def _person_page(request: ShopRequest, shown: Member, *, status: int = 200, **extra: Any) -> HttpResponse:
    context = {
        "shown": shown,
        "form": RoleForm(initial={"role": shown.role}),
        "form_key": new_form_key(),
        "roles": _ROLES,
        "is_last_owner": members.is_the_last_owner(shown),
        "may_reset": resets.is_an_owners_to_reset(shown),
        "sends_mail": settings.SENDS_MAIL,
    }
    return render(request, "people/person.html", context | extra, status=status)
