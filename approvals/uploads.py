"""Taking in a file for a request. What it is comes from its bytes, never from its name or its sender."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from django.core.files.uploadedfile import UploadedFile
from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals.catalogue.files import File
from approvals.models import Upload
from audit import chain
from merchants.errors import Invalid, TooLarge
from merchants.models import Member
from merchants.roles import Permission
from merchants.text import isolate
from paypal_gateway.writes.disputes import EVIDENCE_FILE_TYPES

__all__ = ["ACCEPT", "FOR_APPROVERS", "FOR_PAYPAL", "File", "Purpose", "receive", "store_upload"]

# For a file input. An iPhone converts its photos to JPEG as long as HEIC is not listed.
ACCEPT = ",".join(EVIDENCE_FILE_TYPES)
MOST_BYTES_A_DAY = 500_000_000
_SIGNATURES = {
    "application/pdf": rb"%PDF-",
    "image/gif": rb"GIF8[79]a",
    "image/heic": rb"....ftyp(heic|heix|mif1)",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/webp": rb"RIFF....WEBP",
}
_EXTENSION = re.compile(r"\.(pdf|gif|jpe?g|jfif|png|hei[cf]|webp)$", re.IGNORECASE)


@dataclass(frozen=True)
class Purpose:
    extensions: Mapping[str, str]  # Of the types that it takes.
    too_many_bytes: int
    too_large: StrOrPromise
    unsupported: StrOrPromise


FOR_PAYPAL = Purpose(
    EVIDENCE_FILE_TYPES,
    Upload.TOO_MANY_BYTES,
    _("The file {name} is too large. PayPal takes files under 10 MB."),
    _("The file {name} is not a JPG, PNG, GIF or PDF. Save it as one of these; renaming it is not enough."),
)
FOR_APPROVERS = Purpose(
    EVIDENCE_FILE_TYPES | {"image/heic": "heic", "image/webp": "webp"},
    Upload.TOO_MANY_BYTES_TO_ATTACH,
    _("The file {name} is too large. Choose one under 30 MB."),
    _("The file {name} is neither a photo nor a PDF. Save it as a JPG or a PDF; renaming it is not enough."),
)


def receive(sent: UploadedFile, *, member: Member, purpose: Purpose) -> File:
    return store_upload(member=member, name=sent.name or "", content=sent.read(purpose.too_many_bytes), purpose=purpose)


def store_upload(*, member: Member, name: str, content: bytes, purpose: Purpose = FOR_PAYPAL) -> File:
    """The same bytes are kept once. Raises Invalid."""
    member.require(Permission.ASK)
    name = _visible(name)
    content_type = _checked_type(name, content, purpose)
    extension = purpose.extensions[content_type]
    stem = _EXTENSION.sub("", name)[: Upload.LONGEST_NAME - len(extension) - 1].strip(" .") or "file"
    file = File(name=f"{stem}.{extension}", sha256=hashlib.sha256(content).hexdigest())
    with chain.locked(member.shop_id):
        if not Upload.objects.filter(sha256=file.sha256).exists():
            _require_room(len(content))
            Upload.objects.create(
                shop_id=member.shop_id,
                uploader=member,
                name=file.name,
                sha256=file.sha256,
                content_type=content_type,
                size=len(content),
                content=content,
            )
    return file


def _visible(name: str) -> str:
    """Without its folders, or the unseen characters that can disguise its ending."""
    last = " ".join(re.split(r"[/\\]", name)[-1].split())
    return unicodedata.normalize("NFC", "".join(letter for letter in last if unicodedata.category(letter)[0] != "C"))


def _checked_type(name: str, content: bytes, purpose: Purpose) -> str:
    shown = isolate(name[: Upload.LONGEST_NAME])
    if not content:
        raise Invalid("empty_file", _("The file {name} is empty. Choose it again.").format(name=shown))
    if len(content) >= purpose.too_many_bytes:
        raise TooLarge("too_large", purpose.too_large.format(name=shown))
    for content_type in purpose.extensions:
        if re.match(_SIGNATURES[content_type], content, re.DOTALL):
            return content_type
    raise Invalid("unsupported_file", purpose.unsupported.format(name=shown))


def _require_room(size: int) -> None:
    lately = Upload.objects.filter(created_at__gt=timezone.now() - timedelta(days=1))
    if lately.aggregate(total=Sum("size", default=0))["total"] + size > MOST_BYTES_A_DAY:
        raise Invalid("too_many_files", _("This shop has uploaded 500 MB within a day. Try again tomorrow."))
