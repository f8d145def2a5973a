"""PayPal's own account of every movement of money, and its balances at the moments that statements run between."""

from typing import Self

from django.db import models
from django.db.models import Q

from merchants.money import Money
from merchants.tenancy import ShopOwned
from paypal_gateway.models.connections import Connection, Environment


class Book(ShopOwned):
    """One PayPal account in one environment. It outlives a connection, so new credentials repeat and lose no row."""

    environment = models.CharField(max_length=16, choices=Environment)
    account = models.CharField(max_length=200)  # PayPal's number for the merchant.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "environment", "account"], name="one_book_per_account")]


class BookSource(ShopOwned):
    """A connection that has written in a book. Its cursors say for what stretch of time."""

    book = models.ForeignKey(Book, on_delete=models.PROTECT, related_name="+")
    connection = models.OneToOneField(Connection, on_delete=models.PROTECT, related_name="+")


class Transaction(ShopOwned):
    """A row of Transaction Search. Debits are negative, and so is a fee that was charged."""

    PENDING = "P"
    # Money on its way out has left the available balance. Money on its way in has not reached it.
    ON_ITS_WAY_IN = Q(status=PENDING, gross_minor__gt=0)

    book = models.ForeignKey(Book, on_delete=models.PROTECT, related_name="+", db_index=False)
    paypal_id = models.CharField(max_length=64)
    code = models.CharField(max_length=16)
    status = models.CharField(max_length=1)
    at = models.DateTimeField()
    currency = models.CharField(max_length=3)
    gross_minor = models.BigIntegerField()
    fee_minor = models.BigIntegerField()
    reference_id = models.CharField(max_length=64, blank=True)  # The transaction that it follows from.
    invoice_id = models.TextField(blank=True)
    payee = models.TextField(blank=True)  # Whom the shop paid. A buyer's name is kept only with the payment.
    read_at = models.DateTimeField()

    class Meta:
        constraints = [
            # PayPal uses an id more than once.
            models.UniqueConstraint(fields=["book", "paypal_id", "code", "currency"], name="one_row_per_transaction"),
            models.CheckConstraint(condition=Q(status__in=["S", "P", "V"]), name="transaction_was_not_denied"),
        ]
        indexes = [
            models.Index(fields=["book", "at", "id"], name="transaction_by_time"),
            models.Index(fields=["book", "reference_id"], name="transaction_by_reference"),
            models.Index(fields=["book", "read_at"], condition=Q(status="P"), name="transaction_pending"),
        ]

    @property
    def gross(self) -> Money:
        return Money(self.gross_minor, self.currency)

    @property
    def fee(self) -> Money:
        return Money(self.fee_minor, self.currency)

    @property
    def net(self) -> Money:
        return self.gross + self.fee

    @classmethod
    def moved(cls, book: Book | None) -> models.QuerySet[Self]:
        """The rows that have changed the available balance."""
        return cls.objects.filter(book=book).exclude(cls.ON_ITS_WAY_IN)


class BalanceReading(ShopOwned):
    """What PayPal says the account held once everything before `at` had happened."""

    book = models.ForeignKey(Book, on_delete=models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField()
    amounts = models.JSONField()  # {currency: {"available", "total"}}, in minor units.
    read_at = models.DateTimeField()
    is_latest = models.BooleanField(default=False)  # It closes the month so far, and the next one replaces it.
    is_in_doubt = models.BooleanField(default=False)  # An earlier row has changed since, so PayPal is asked again.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["book", "at", "is_latest"], name="one_reading_per_moment")]

    def available(self, currency: str) -> Money:
        return Money(self.amounts.get(currency, {}).get("available", 0), currency)

    def total(self, currency: str) -> Money:
        return Money(self.amounts.get(currency, {}).get("total", 0), currency)
