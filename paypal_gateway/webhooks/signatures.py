"""PayPal's signature on a delivery."""

import base64
import zlib
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from pydantic import BaseModel, ConfigDict, Field


class Signature(BaseModel):
    """Five of a delivery's headers, under the names that the verify API gives them."""

    model_config = ConfigDict(frozen=True)

    auth_algo: Literal["SHA256withRSA"]
    cert_url: Annotated[str, Field(pattern=r"^[!-~]{1,500}$")]
    transmission_id: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,100}$")]
    transmission_sig: Annotated[str, Field(pattern=r"^[A-Za-z0-9+/]{1,1400}={0,2}$")]
    transmission_time: Annotated[str, Field(pattern=r"^[0-9TZ:.+-]{1,40}$")]

    @classmethod
    def from_headers(cls, headers: Mapping[str, str]) -> Self:
        """Raises ValueError."""
        return cls.model_validate({name: headers.get(f"paypal-{name.replace('_', '-')}") for name in cls.model_fields})

    def covers(self, body: bytes, *, webhook_id: str, key: rsa.RSAPublicKey) -> bool:
        """The time is not held against the clock: a retry may come days later, and a replay is only a duplicate."""
        signed = f"{self.transmission_id}|{self.transmission_time}|{webhook_id}|{zlib.crc32(body)}"
        try:
            key.verify(base64.b64decode(self.transmission_sig), signed.encode(), padding.PKCS1v15(), hashes.SHA256())
        except (InvalidSignature, ValueError):
            return False
        return True
