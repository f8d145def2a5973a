"""Links that set a forgotten password: by mail, from an owner, or from the host."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django_scopes import scopes_disabled

from audit import chain
from merchants import phrases
from merchants.accounts import person_at
from merchants.errors import NotAllowed, NotFound
from merchants.jobs.scheduling import JobType, Lane, Queue, schedule
from merchants.links import hash_of, mail_link, new_link
from merchants.models import Member, PasswordReset, Shop, Token, User
from merchants.notifications import notify
from merchants.roles import Permission, Role
from merchants.selectors import memberships, owners, people
from merchants.services import current
from merchants.sign_ins import about, record_everywhere
from merchants.tenancy import in_shop
from merchants.tokens import revoke_tokens

Source = PasswordReset.Source
HOST = chain.system("host")
LASTS = {Source.MAIL: timedelta(hours=1), Source.OWNER: timedelta(hours=24), Source.HOST: timedelta(hours=24)}
MAIL_RESET = JobType("merchants.resets.mail_reset", Queue.EXECUTOR, lane=Lane.MAIL)


def ask_by_mail(*, email: str) -> None:
    """It says nothing of whether the address has an account. Anyone can ask, so asking is not logged."""
    user = person_at(email)
    with scopes_disabled():
        # A job belongs to a shop. Any of theirs will do, even one that they have left.
        member = people().filter(user=user).order_by("-is_active", "pk").first() if user else None
    if member:
        with in_shop(member.shop), chain.locked(member.shop_id):
            schedule(MAIL_RESET, shop_id=member.shop_id, subject=str(_create(member.user, Source.MAIL).pk))


def mail_reset(shop: Shop, subject: str) -> None:
    link, link_hash = new_link("reset_password")
    if (reset := _unexpired().filter(pk=subject).first()) is None:
        return
    _unexpired().filter(pk=subject).update(hash=link_hash)
    with translation.override(reset.user.language or shop.language):
        mail_link(
            to=reset.user.email,
            subject=_("Set a new password for Tillguard"),
            before=_("Open this link to set a new password:"),
            link=link,
            after=_("It works once, for an hour. If you did not ask for it, ignore this message: nothing has changed."),
        )


def is_an_owners_to_reset(member: Member) -> bool:
    """As far as this shop can see. Someone whom mail is known to reach needs no owner's help."""
    is_reachable = settings.SENDS_MAIL and member.user.is_email_confirmed
    return member.is_active and member.role in {Role.CLERK, Role.MANAGER} and not is_reachable


def link_from_owner(*, owner: Member, member: Member) -> str:
    link, link_hash = new_link("reset_password")
    with chain.locked(owner.shop_id):
        _require_owners_reach(owner=owner, user=member.user)
        PasswordReset.objects.filter(user=member.user, source=Source.OWNER).delete()
        _create(member.user, Source.OWNER, made_by=owner, hash=link_hash)
        chain.record(owner.shop_id, "person.reset_link_made", actor=owner.actor, data=about(member) | {"code": "owner"})
        notify(members=[member], message=phrases.YOUR_RESET_LINK_MADE(), path=reverse("security"))
        notify(members=_other_owners(owner), message=phrases.RESET_LINK_MADE(), path=_log_of(owner))
    return link


def link_from_host(*, user: User) -> str:
    link, link_hash = new_link("reset_password")
    record_everywhere(user, "person.reset_link_made", actor=HOST, code="host")
    with transaction.atomic():
        PasswordReset.objects.filter(user=user, source=Source.HOST).delete()
        _create(user, Source.HOST, hash=link_hash)
    return link


def reset_with(secret: str) -> PasswordReset | None:
    return _unexpired().filter(hash=hash_of(secret)).first()


def use(*, reset: PasswordReset, password: str) -> None:
    """The person's sign-ins, tokens and other links end. Their second factor stays, and no one is signed in."""
    user, owner = reset.user, reset.made_by
    user.set_password(password)
    if owner:
        with in_shop(owner.shop), chain.locked(owner.shop_id):
            _store_password(reset)
            # After the update, which takes turns with their joining another shop.
            member = _require_owners_reach(owner=owner, user=user)
            _close_off(member, reset)
            notify(members=_other_owners(owner), message=phrases.RESET_LINK_USED(), path=_log_of(owner))
        return
    with transaction.atomic():
        _store_password(reset)
    for member in memberships(user):
        with in_shop(member.shop), chain.locked(member.shop_id):
            _close_off(member, reset)


def _store_password(reset: PasswordReset) -> None:
    confirmed = {"is_email_confirmed": True} if reset.source == Source.MAIL else {}
    User.objects.filter(pk=reset.user_id).update(password=reset.user.password, **confirmed)
    if not _unexpired().filter(pk=reset.pk, hash=reset.hash).delete()[0]:
        raise NotFound("not_found", _("This link no longer works"))
    PasswordReset.objects.filter(user=reset.user).delete()


def _close_off(member: Member, reset: PasswordReset) -> None:
    # Whoever held the link did this, and that need not be the person.
    actor = chain.system("sign-in")
    maker = {"owner": about(reset.made_by)} if reset.made_by else {}
    data = about(member) | maker | {"code": reset.source}
    chain.record(member.shop_id, "person.password_reset", actor=actor, data=data)
    revoke_tokens(Token.objects.filter(member=member), shop_id=member.shop_id, actor=actor)
    notify(members=[member], message=phrases.YOUR_PASSWORD_RESET(), path=reverse("security"))


def _require_owners_reach(*, owner: Member, user: User) -> Member:
    current(owner).require(Permission.MANAGE)
    places = list(memberships(user))
    if [place.shop_id for place in places] != [owner.shop_id] or not is_an_owners_to_reset(places[0]):
        message = _(
            "An owner's link is only for a clerk or a manager who is in no other shop. "
            "Others reset their password by mail, or ask whoever runs the server."
        )
        raise NotAllowed("forbidden", message)
    return places[0]


def _create(user: User, source: Source, **details: object) -> PasswordReset:
    now = timezone.now()
    PasswordReset.objects.filter(user=user, expires_at__lte=now).delete()
    return PasswordReset.objects.create(user=user, source=source, expires_at=now + LASTS[source], **details)


def _unexpired() -> QuerySet[PasswordReset]:
    found = PasswordReset.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)
    return found.select_related("user", "made_by__shop", "made_by__user")


def _other_owners(owner: Member) -> list[Member]:
    return [other for other in owners() if other.pk != owner.pk]


def _log_of(owner: Member) -> str:
    return reverse("audit", args=[owner.shop_id])
