"""A buyer's PayPal account, on its way into the vault and in it."""

from pydantic import AliasPath, Field

from paypal_gateway.wire.base import Id, Linked, Text


class SetupToken(Linked):
    id: Id
    status: Id

    @property
    def is_approved(self) -> bool:
        return self.status in {"APPROVED", "VAULTED", "TOKENIZED"}


class PaymentToken(Linked):
    id: Id
    payer_id: Id | None = Field(None, validation_alias=AliasPath("payment_source", "paypal", "payer_id"))
    payer_email: Text = Field("", validation_alias=AliasPath("payment_source", "paypal", "email_address"))
