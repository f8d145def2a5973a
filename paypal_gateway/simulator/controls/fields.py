"""Fields that several controls share."""

import re
from datetime import datetime
from typing import Annotated

from pydantic import Field, field_validator

from .. import ids
from ..call import Call
from ..errors import invalid
from ..inputs import Email, Input, Instant, read_query
from ..records import Account, Payer, Phone

# Calling codes are prefix-free: 1 and 7 stand alone, the listed pairs are whole codes, and the rest have three digits.
_PHONE = re.compile(
    r"\+(?P<country_code>[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|[2-9][0-9]{2})"
    r"(?P<national_number>[0-9]{4,14})"
)


class AccountQuery(Input):
    account: str


class Notifying(Input):
    notify: bool = True


class Backdatable(Notifying):
    created_at: Instant | None = None

    def moment(self, call: Call, *, not_before: datetime | None = None) -> datetime:
        if self.created_at is None:
            return call.now
        if self.created_at > call.now:
            raise invalid("created_at", "The time is in the future.")
        if not_before and self.created_at < not_before:
            raise invalid("created_at", "The time is before the payment.")
        return self.created_at


class Buyer(Input):
    payer_name: Annotated[str, Field(min_length=1, max_length=300)] = "Sample Buyer"
    payer_email: Email | None = None
    payer_phone: str | None = None

    @field_validator("payer_phone")
    @classmethod
    def _international(cls, phone: str | None) -> str | None:
        if phone is not None and _split(phone) is None:
            raise ValueError("Give the number with its country code, such as +1 202 555 0143.")
        return phone

    def payer(self, expected_email: str | None = None) -> Payer:
        email = self.payer_email or expected_email or "buyer@example.com"
        return Payer(ids.party_id(email), self.payer_name, email, _split(self.payer_phone or ""))


class Approval(Buyer, Notifying):
    pass


def named_account(call: Call) -> str:
    return call.fetch(Account, read_query(call.request, AccountQuery).account).id


def _split(phone: str) -> Phone | None:
    match = _PHONE.fullmatch(re.sub(r"[ ().-]", "", phone))
    return Phone(**match.groupdict()) if match else None
