"""The demo's two shops."""

import time
import tomllib
from datetime import timedelta
from functools import cache
from importlib.resources import files
from typing import Any

import httpx
from django.db import transaction
from django.utils import timezone
from django_scopes import scopes_disabled

from approvals.purchases.wallets import begin_linking, store_token
from audit.chain import system
from config.sample.history import enter_history
from config.shops import open_shop
from merchants.models import Member, Shop
from merchants.payees import list_payee
from merchants.roles import Role
from merchants.services import add_member
from merchants.tenancy import in_shop
from paypal_gateway.connections import active_connection, connect
from paypal_gateway.models import Environment, Invoice, Plan, Product, Subscription
from paypal_gateway.sync.freshness import progress
from paypal_gateway.sync.watching import read_soon

_DEMO = system("demo")
_SIMULATOR_START_SECONDS = 30
_BILLING = (Invoice, Product, Plan, Subscription)


@cache
def sample_data() -> dict[str, Any]:
    return tomllib.loads((files("config.sample") / "shops.toml").read_text(encoding="utf-8"))


def add_sample_shops(*, simulator_url: str) -> None:
    missing = [shop for shop in sample_data()["shops"] if not Shop.objects.filter(pk=shop["slug"]).exists()]
    if not missing:
        return
    with httpx.Client(base_url=f"{simulator_url}/_sim/", trust_env=False, timeout=30) as simulator:
        _wait_for(simulator)
        for shop in missing:
            credentials = simulator.post("accounts", json={"account": shop["slug"]}).raise_for_status().json()
            enter_history(simulator, shop, now=timezone.now())
            holder = {"payer_name": shop["staff"]["owner"], "payer_email": _address(shop, "owner")}
            wallet = simulator.post("wallets", json={"account": shop["slug"], **holder}).raise_for_status().json()
            _open(shop, credentials, wallet)


def sample_members() -> list[Member]:
    """Whom the demo's one-click sign-in offers."""
    addresses = [_address(shop, role) for shop in sample_data()["shops"] for role in shop["staff"]]
    with scopes_disabled():
        members = Member.objects.filter(shop__in=_slugs(), user__email__in=addresses, is_active=True)
        return list(members.select_related("shop", "user").order_by("pk"))


def featured_capture_id(shop_id: str) -> str | None:
    """The sale that the demo suggests refunding."""
    return next((shop["featured"]["capture_id"] for shop in sample_data()["shops"] if shop["slug"] == shop_id), None)


def is_sample_data_in() -> bool:
    shops = Shop.objects.filter(pk__in=_slugs())
    return len(shops) == len(_slugs()) and all(map(_is_back_filled, shops))


def _is_back_filled(shop: Shop) -> bool:
    with in_shop(shop):
        connection = active_connection()
        if connection.environment != Environment.SIMULATOR:
            return True
        return progress(connection).is_done and all(kind.objects.exists() for kind in _BILLING)


def _slugs() -> list[str]:
    return [shop["slug"] for shop in sample_data()["shops"]]


def _address(shop: dict[str, Any], role: str) -> str:
    return f"{role}@{shop['slug']}.example"


def _wait_for(simulator: httpx.Client) -> None:
    deadline = time.monotonic() + _SIMULATOR_START_SECONDS
    while True:
        try:
            simulator.get("health")
        except httpx.TransportError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)
        else:
            return


@transaction.atomic
def _open(sample: dict[str, Any], credentials: dict[str, str], wallet: dict[str, str]) -> None:
    shop = open_shop(actor=_DEMO, **{name: sample[name] for name in ("slug", "name", "language", "time_zone")})
    with in_shop(shop):
        for role, name in sample["staff"].items():
            add_member(shop=shop, email=_address(sample, role), name=name, role=Role(role), actor=_DEMO)
        for payee in sample_data()["payees"]:
            list_payee(
                shop=shop,
                name=payee[shop.language],
                address=payee["address"],
                category=payee["category"],
                at=timezone.now() - timedelta(days=120),
                actor=_DEMO,
            )
        connection = connect(
            shop=shop,
            environment=Environment.SIMULATOR,
            client_id=credentials["client_id"],
            secret=credentials["client_secret"],
            actor=_DEMO,
        )
        owner = Member.objects.get(role=Role.OWNER)
        store_token(begin_linking(holder=owner, category=sample_data()["wallet_category"]), **wallet)
        # PayPal lists no subscriptions.
        read_soon(connection, Subscription, sample["subscription"]["subscription_id"])
