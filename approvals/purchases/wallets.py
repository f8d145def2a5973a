"""Linking an owner's PayPal account through the vault. The owner asks, and the executor makes every call."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from approvals.catalogue.purchases.news import NOT_AGREED
from approvals.models import Wallet
from audit import chain
from audit.chain import Actor, Personal, system
from merchants.errors import Conflict
from merchants.jobs.scheduling import JobType, Queue, schedule
from merchants.models import Member, Shop
from merchants.roles import Permission
from merchants.wording import Message
from paypal_gateway import wire, writes
from paypal_gateway.client import PayPal
from paypal_gateway.connections import active_connection
from paypal_gateway.errors import Rejected

ADVANCE = JobType("approvals.purchases.wallets.advance", Queue.EXECUTOR, in_background=True)
TIME_TO_AGREE = timedelta(hours=1)
_SHORTEST_POLL, _READS_PER_AGE = timedelta(seconds=2), 30


def latest_wallet() -> Wallet | None:
    """The live one if there is one, since no other can be made while it lives."""
    wallets = Wallet.objects.filter(connection=active_connection()).select_related("holder__user")
    return wallets.filter(state__in=Wallet.LIVE).first() or wallets.order_by("created_at").last()


def begin_linking(*, holder: Member, category: str, merchant_category_code: str = "", drawn_for: str = "") -> Wallet:
    holder.require(Permission.MANAGE)
    with chain.locked(holder.shop_id):
        connection = active_connection(drawn_for=drawn_for)
        if Wallet.objects.filter(connection=connection, state__in=Wallet.LIVE).exists():
            raise Conflict("wallet_exists", _("This shop has a wallet already. Unlink it first."))
        wallet = Wallet.objects.create(
            shop_id=holder.shop_id,
            connection=connection,
            holder=holder,
            category=category,
            merchant_category_code=merchant_category_code,
        )
        _record(wallet, "asked", holder.actor)
        schedule(ADVANCE, shop_id=wallet.shop_id, subject=str(wallet.pk))
    return wallet


def describe(*, wallet: Wallet, category: str, merchant_category_code: str, actor: Actor) -> None:
    """A purchase that was approved under the old description is decided again before it is sent."""
    with chain.locked(wallet.shop_id):
        if _change(wallet, Wallet.LIVE, category=category, merchant_category_code=merchant_category_code):
            _record(wallet, "changed", actor)


def unlink(*, wallet: Wallet, actor: Actor) -> None:
    """It pays for nothing from this commit on. The executor then deletes it at PayPal."""
    with chain.locked(wallet.shop_id):
        if _change(wallet, Wallet.LIVE, state=Wallet.State.UNLINKED, approval_url=""):
            _record(wallet, "unlinked", actor)
            schedule(ADVANCE, shop_id=wallet.shop_id, subject=str(wallet.pk))


def store_token(wallet: Wallet, *, vault_id: str, payer_id: str, payer_email: str) -> None:
    """Also for one that was unlinked meanwhile, whose token must be deleted."""
    with chain.locked(wallet.shop_id):
        Wallet.objects.filter(pk=wallet.pk).update(vault_id=vault_id, payer_id=payer_id, payer_email=payer_email)
        if _change(wallet, Wallet.LIVE, state=Wallet.State.LINKED, approval_url=""):
            _record(wallet, "linked", system("paypal"), address=Personal(payer_email))


def advance(shop: Shop, subject: str) -> timedelta | None:
    wallet = Wallet.objects.select_related("connection").get(pk=subject)
    paypal, age = PayPal(wallet.connection), timezone.now() - wallet.created_at
    try:
        if wallet.state == Wallet.State.UNLINKED and wallet.vault_id:
            paypal.send(writes.delete_payment_token(vault_id=wallet.vault_id))
            with chain.locked(shop.pk):
                _change(wallet, [Wallet.State.UNLINKED], vault_id="", payer_id="", payer_email="")
        elif wallet.state in {Wallet.State.STARTING, Wallet.State.AWAITING_HOLDER}:
            if age > TIME_TO_AGREE:
                _fail(wallet, NOT_AGREED())
            else:
                (_ask_for_agreement if wallet.state == Wallet.State.STARTING else _take_agreement)(paypal, wallet, shop)
                return max(_SHORTEST_POLL, age / _READS_PER_AGE)
    except Rejected as error:
        _fail(wallet, error.hint)
    return None


def _ask_for_agreement(paypal: PayPal, wallet: Wallet, shop: Shop) -> None:
    back_url = settings.PUBLIC_URL + reverse("wallet", args=[shop.pk])
    request = writes.create_setup_token(shop_name=shop.name, back_url=back_url, reference=str(wallet.pk))
    setup = wire.SetupToken.read(paypal.send(request))
    with chain.locked(shop.pk):
        agreement = {"setup_token": setup.id, "approval_url": setup.link("approve", "payer-action")}
        _change(wallet, [Wallet.State.STARTING], state=Wallet.State.AWAITING_HOLDER, **agreement)


def _take_agreement(paypal: PayPal, wallet: Wallet, shop: Shop) -> None:
    if wire.SetupToken.read(paypal.get(f"/v3/vault/setup-tokens/{wallet.setup_token}")).is_approved:
        request = writes.create_payment_token(setup_token=wallet.setup_token, reference=str(wallet.pk))
        token = wire.PaymentToken.read(paypal.send(request))
        store_token(wallet, vault_id=token.id, payer_id=token.payer_id or "", payer_email=token.payer_email)


def _fail(wallet: Wallet, problem: Message) -> None:
    """An unlinked one stays so, and the page tells its holder to end the agreement at PayPal."""
    state = Wallet.State.UNLINKED if wallet.state == Wallet.State.UNLINKED else Wallet.State.FAILED
    with chain.locked(wallet.shop_id):
        if _change(wallet, [wallet.state], state=state, problem=problem, approval_url=""):
            _record(wallet, "failed", system("executor"), problem=problem)


def _change(wallet: Wallet, among: Sequence[str], **fields: Any) -> bool:
    """False when it has left those states."""
    is_changed = bool(Wallet.objects.filter(pk=wallet.pk, state__in=among).update(**fields))
    wallet.refresh_from_db()
    return is_changed


def _record(wallet: Wallet, event: str, actor: Actor, **data: object) -> None:
    about = {
        "name": Personal(wallet.holder.name),
        "category": wallet.category,
        "merchant_category_code": wallet.merchant_category_code,
    }
    chain.record(wallet.shop_id, f"wallet.{event}", actor=actor, subject=str(wallet.pk), data=about | data)
