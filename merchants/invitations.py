"""Inviting people. A place goes to whoever holds the link, and never to an account because of its address."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django_scopes import scopes_disabled

from audit import chain
from audit.chain import Actor, Personal
from merchants import accounts, phrases
from merchants.errors import Busy, Conflict, NotAllowed, NotFound, invalid_field
from merchants.jobs.scheduling import JobType, Lane, Queue, schedule
from merchants.links import hash_of, mail_link, new_link
from merchants.models import Invitation, Member, Shop, User
from merchants.notifications import notify
from merchants.roles import Permission, Role
from merchants.selectors import owners, people
from merchants.services import add_member, current
from merchants.sign_ins import record_everywhere
from merchants.tenancy import in_shop
from merchants.text import isolate
from merchants.wording import show_time

LASTS = timedelta(days=7)
MOST_A_DAY = 50  # Or a shop could use the host's mail server to pester strangers.
MAIL_INVITATION = JobType("merchants.invitations.mail_invitation", Queue.EXECUTOR, lane=Lane.MAIL)


def open_invitations() -> QuerySet[Invitation]:
    """Expired ones too."""
    return Invitation.objects.filter(ended_at=None).select_related("shop", "invited_by__user").order_by("pk")


def invitation_with(secret: str) -> Invitation | None:
    """It runs before any shop is known, and so looks across shops."""
    with scopes_disabled():
        return _usable().filter(hash=hash_of(secret)).first()


def invite(*, owner: Member, email: str, role: Role, is_by_mail: bool) -> str | None:
    """Returns the link, unless it goes by mail. An earlier invitation to the address ends."""
    accounts.require_a_persons(email)
    if is_by_mail and not settings.SENDS_MAIL:
        raise Conflict("no_mail", _("This installation sends no mail. Make a link to copy instead."))
    link, link_hash = (None, "") if is_by_mail else new_link("join")
    with chain.locked(owner.shop_id):
        current(owner).require(Permission.MANAGE)
        now = timezone.now()
        if people().filter(user__email=email, is_active=True).exists():
            raise invalid_field("email", _("This person is in the shop already."))
        if Invitation.objects.filter(created_at__gt=now - timedelta(days=1)).count() >= MOST_A_DAY:
            raise Busy("too_many_invitations", _("That is enough invitations for one day. Try again tomorrow."))
        revoke(open_invitations().filter(email=email), actor=owner.actor)
        terms = {"email": email, "role": role, "is_by_mail": is_by_mail, "expires_at": now + LASTS}
        invitation = Invitation.objects.create(shop=owner.shop, invited_by=owner, hash=link_hash, **terms)
        _record(invitation, "created", owner.actor, code="mail" if is_by_mail else "link")
        if is_by_mail:
            schedule(MAIL_INVITATION, shop_id=owner.shop_id, subject=str(invitation.pk))
    return link


def withdraw(*, owner: Member, invitation_id: int) -> None:
    with chain.locked(owner.shop_id):
        current(owner).require(Permission.MANAGE)
        revoke(open_invitations().filter(pk=invitation_id), actor=owner.actor)


def revoke(invitations: QuerySet[Invitation], *, actor: Actor) -> None:
    """The caller holds the lock."""
    for invitation in invitations:
        _end(invitation, "revoked", actor)


def mail_invitation(shop: Shop, subject: str) -> None:
    unsent = _usable().filter(pk=subject, mailed_at=None, is_undeliverable=False)
    link, link_hash = new_link("join")
    with chain.locked(shop.pk):
        if (invitation := unsent.first()) is None:
            return
        unsent.update(hash=link_hash)
    reader = accounts.person_at(invitation.email)
    with translation.override((reader and reader.language) or shop.language):
        names = {"shop": isolate(shop.name), "who": isolate(invitation.invited_by.name)}
        what = _("{who} has invited you to {shop} on Tillguard. Your role: {role}. Open this link to join:")
        until = _("It works once, until {time}. If you were not expecting it, ignore this message.")
        was_taken = mail_link(
            to=invitation.email,
            subject=_("Join {shop} on Tillguard").format(shop=shop.name),
            before=what.format(role=Role(invitation.role).label, **names),
            link=link,
            after=until.format(time=show_time(invitation.expires_at)),
        )
    with chain.locked(shop.pk):
        unsent.update(mailed_at=timezone.now() if was_taken else None, is_undeliverable=not was_taken)


def may_displace(invitation: Invitation, account: User) -> bool:
    """A mailed link shows whose the address is, which an account that only typed it has not."""
    return invitation.is_by_mail and not account.is_email_confirmed


def join_as_new(*, invitation: Invitation, name: str, password: str, language: str, displaces: bool = False) -> Member:
    """With `displaces`, an unconfirmed account loses the address. Nothing else of it changes or passes on."""
    with _accepting(invitation):
        holder = User.objects.filter(email=invitation.email).first() if displaces and invitation.is_by_mail else None
        displaced = holder if holder and accounts.give_up_address(holder) else None
        user = accounts.create_account(
            email=invitation.email,
            name=name,
            password=password,
            language=language,
            is_email_confirmed=invitation.is_by_mail,
        )
        member = _admit(invitation, user)
    if displaced:
        record_everywhere(displaced, "person.address_lost", actor=chain.system("sign-in"))
    return member


def join(*, invitation: Invitation, user: User) -> Member:
    """For someone who is signed in as `user`."""
    with _accepting(invitation):
        # An update, so that it takes turns with an owner's reset, which is only for someone in no other shop.
        unchanged = User.objects.filter(pk=user.pk, email=invitation.email, password=user.password)
        if not unchanged.update(is_email_confirmed=user.is_email_confirmed or invitation.is_by_mail):
            raise NotAllowed("forbidden", _("This invitation is for another address."))
        return _admit(invitation, user)


@contextmanager
def _accepting(invitation: Invitation) -> Iterator[None]:
    with in_shop(invitation.shop), chain.locked(invitation.shop_id):
        if not _usable().filter(pk=invitation.pk, hash=invitation.hash).exists():
            raise NotFound("not_found", _("This link no longer works"))
        yield


def _admit(invitation: Invitation, user: User) -> Member:
    inviter, role = invitation.invited_by, Role(invitation.role)
    told = owners()
    member = add_member(shop=invitation.shop, email=user.email, name=user.name, role=role, actor=inviter.actor)
    _end(invitation, "accepted", member.actor)
    notify(members=told, message=phrases.SOMEONE_JOINED(), path=reverse("people", args=[member.shop_id]))
    return member


def _usable() -> QuerySet[Invitation]:
    by_an_owner = open_invitations().filter(invited_by__role=Role.OWNER, invited_by__is_active=True)
    return by_an_owner.filter(expires_at__gt=timezone.now())


def _end(invitation: Invitation, event: str, actor: Actor) -> None:
    Invitation.objects.filter(pk=invitation.pk).update(ended_at=timezone.now())
    _record(invitation, event, actor)


def _record(invitation: Invitation, event: str, actor: Actor, **data: object) -> None:
    about = {"invitation": str(invitation.pk), "email": Personal(invitation.email), "role": str(invitation.role)}
    chain.record(invitation.shop_id, f"invitation.{event}", actor=actor, data=about | data)
