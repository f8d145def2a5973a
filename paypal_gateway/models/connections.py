"""A shop's connection to PayPal, and how far we have followed it."""

import secrets

from django.db import models
from django.utils.translation import gettext_lazy as _

from merchants.models import Member
from merchants.tenancy import ShopOwned

# PayPal signs mock events for this id, and any developer can aim one at any address.
MOCK_WEBHOOK_ID = "WEBHOOK_ID"


def new_webhook_key() -> str:
    return secrets.token_urlsafe(24)


class Environment(models.TextChoices):
    SIMULATOR = "simulator", _("Simulator")
    SANDBOX = "sandbox", _("Sandbox")
    LIVE = "live", _("Live")


class Feature(models.TextChoices):
    """What a PayPal app has only once its owner has enabled it."""

    PAYOUTS = "payouts", _("Payouts")
    DISPUTES = "disputes", _("Disputes")
    TRANSACTION_SEARCH = "transaction_search", _("Transaction search")


class WebStore(models.TextChoices):
    WOOCOMMERCE = "woocommerce", "WooCommerce"
    SHOPIFY = "shopify", "Shopify"
    SALLA = "salla", "Salla"
    ZID = "zid", "Zid"
    WIX = "wix", "Wix"
    MAGENTO = "magento", "Magento"
    OPENCART = "opencart", "OpenCart"
    PRESTASHOP = "prestashop", "PrestaShop"
    OTHER = "other", _("Another web store")
    NONE = "none", _("None: we send payment links and invoices")


class Connection(ShopOwned):
    environment = models.CharField(max_length=16, choices=Environment)
    client_id = models.CharField(max_length=200)
    sealed_secret = models.TextField()
    is_active = models.BooleanField(default=True)
    can_read_disputes = models.BooleanField(default=True)
    webhook_key = models.CharField(max_length=64, unique=True, default=new_webhook_key)
    webhook_id = models.CharField(max_length=64, blank=True)  # PayPal's. Blank when we only poll.
    web_store = models.CharField(max_length=16, choices=WebStore, blank=True)
    features = models.JSONField(default=dict)  # Whether the app had each Feature at the last test.
    tested_at = models.DateTimeField(null=True)
    problem = models.JSONField(null=True)  # A message, when the last test failed.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["shop"], condition=models.Q(is_active=True), name="one_active_connection"),
            # Limits are per shop, so two shops on one app would each spend the whole allowance.
            models.UniqueConstraint(
                fields=["environment", "client_id"], condition=models.Q(is_active=True), name="one_shop_per_paypal_app"
            ),
            models.CheckConstraint(condition=~models.Q(webhook_id=MOCK_WEBHOOK_ID), name="webhook_id_is_not_the_mock"),
        ]


class Trial(ShopOwned):
    """Credentials that wait for the executor's test. It is deleted when they pass, and keeps no secret if they fail."""

    member = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    environment = models.CharField(max_length=16, choices=Environment)
    client_id = models.CharField(max_length=200, blank=True)  # Blank for a practice account that is yet to be made.
    sealed_secret = models.TextField(blank=True)
    web_store = models.CharField(max_length=16, choices=WebStore, blank=True)
    problem = models.JSONField(null=True)  # A message, once it has failed.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop"], name="one_trial_per_shop")]


class Feed(models.TextChoices):
    HISTORY = "history"
    TRANSACTIONS = "transactions"
    DISPUTES = "disputes"
    EVENTS = "events"
    INVOICES = "invoices"
    PRODUCTS = "products"
    PLANS = "plans"
    BALANCES = "balances"


class Cursor(ShopOwned):
    """How far one of PayPal's lists has been read. A pass over a list takes a request for each page."""

    connection = models.ForeignKey(Connection, on_delete=models.PROTECT, related_name="+")
    feed = models.CharField(max_length=16, choices=Feed)
    read_to = models.DateTimeField()  # It moves backwards for the history.
    has_caught_up = models.BooleanField(default=False)
    next_query = models.JSONField(default=dict)  # Empty between passes.
    pass_began_at = models.DateTimeField()
    problem = models.JSONField(null=True)  # A message, while PayPal refuses or fails.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["connection", "feed"], name="one_cursor_per_feed")]


class Event(ShopOwned):
    """An event that has been followed up. Nothing of its body is kept."""

    connection = models.ForeignKey(Connection, on_delete=models.PROTECT, related_name="+")
    event_id = models.CharField(max_length=100)
    transmission_id = models.CharField(max_length=100, blank=True)  # Blank while it is known only from the list.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["connection", "event_id"], name="one_event_per_id"),
            # Only a CRC of the body is signed, so one real signature could be fitted to any number of bodies.
            models.UniqueConstraint(
                fields=["connection", "transmission_id"],
                condition=~models.Q(transmission_id=""),
                name="one_event_per_transmission",
            ),
        ]


class HeldDelivery(ShopOwned):
    """A delivery that `web` could not verify, kept until the executor has asked PayPal."""

    connection = models.ForeignKey(Connection, on_delete=models.PROTECT, related_name="+")
    signature = models.JSONField()
    body = models.BinaryField()  # Emptied when PayPal disowns it.
    expires_at = models.DateTimeField()
