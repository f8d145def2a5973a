"""Signs webhook deliveries in PayPal's way, with a self-signed certificate made on first use."""

import base64
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.x509.oid import NameOID

from .store import Record, Store

ALGORITHM = "SHA256withRSA"
CERTIFICATES_PATH = "/v1/notifications/certs"
_COMMON_NAME = "messageverificationcerts.simulator.invalid"
_VALID_EITHER_SIDE = timedelta(days=20 * 365)


class SigningKey(Record):
    private_key: str
    certificate: str


@dataclass(frozen=True)
class Transmission:
    id: str
    time: str
    webhook_id: str
    body: bytes

    @property
    def signed_text(self) -> bytes:
        return f"{self.id}|{self.time}|{self.webhook_id}|{zlib.crc32(self.body)}".encode()


class Signer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._private_key: rsa.RSAPrivateKey | None = None

    def certificate(self) -> bytes:
        return self._saved_key().certificate.replace("\n", "\r\n").encode()

    def sign(self, transmission: Transmission) -> str:
        signature = self._key().sign(transmission.signed_text, padding.PKCS1v15(), hashes.SHA256())
        return base64.b64encode(signature).decode()

    def verifies(self, transmission: Transmission, signature: str) -> bool:
        try:
            raw = base64.b64decode(signature, validate=True)
            self._key().public_key().verify(raw, transmission.signed_text, padding.PKCS1v15(), hashes.SHA256())
        except (InvalidSignature, ValueError):
            return False
        return True

    def _key(self) -> rsa.RSAPrivateKey:
        if self._private_key is None:
            pem = self._saved_key().private_key.encode()
            # The key is our own, and checking it takes as long as making it.
            key = serialization.load_pem_private_key(pem, None, unsafe_skip_rsa_key_validation=True)
            if not isinstance(key, rsa.RSAPrivateKey):
                raise TypeError("The stored signing key is not an RSA key.")
            self._private_key = key
        return self._private_key

    def _saved_key(self) -> SigningKey:
        # Threads may race to make the key. The first to save it wins, and all use that one.
        return self._store.get(SigningKey, "webhooks") or self._store.save_first(_new_key())


def _new_key() -> SigningKey:
    now = datetime.now(UTC)
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, _COMMON_NAME)])
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - _VALID_EITHER_SIDE,
        not_valid_after=now + _VALID_EITHER_SIDE,
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    return SigningKey(
        id="webhooks",
        account="",
        created_at=now,
        private_key=key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()).decode(),
        certificate=certificate.public_bytes(pem).decode(),
    )
