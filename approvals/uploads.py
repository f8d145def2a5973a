"""Taking in a file for a request. What it is comes from its bytes, never from its name or its sender."""

import hashlib
import re
import unicodedata
from datetime import timedelta

from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from approvals.catalogue.files import File
from approvals.models import Upload
from audit import chain
from merchants.errors import Invalid, TooLarge
from merchants.models import Member
from merchants.roles import Permission
from merchants.text import isolate
from paypal_gateway.writes.disputes import EVIDENCE_FILE_TYPES

__all__ = ["ACCEPT", "File", "store_upload"]

ACCEPT = ",".join(EVIDENCE_FILE_TYPES)  # For a file input.
MOST_BYTES_A_DAY = 500_000_000
_SIGNATURES = {
    "application/pdf": (b"%PDF-",),
    "image/gif": (b"GIF87a", b"GIF89a"),
    "image/jpeg": (b"\xff\xd8\xff",),
    "image/png": (b"\x89PNG\r\n\x1a\n",),
}
_EXTENSION = re.compile(r"\.(pdf|gif|jpe?g|jfif|png)$", re.IGNORECASE)


def store_upload(*, member: Member, name: str, content: bytes) -> File:
    """The same bytes are kept once. Raises Invalid."""
    member.require(Permission.ASK)
    name = _visible(name)
    content_type = _checked_type(name, content)
    stem = _EXTENSION.sub("", name)[: Upload.LONGEST_NAME - 4].strip(" .") or "file"
    file = File(name=f"{stem}.{EVIDENCE_FILE_TYPES[content_type]}", sha256=hashlib.sha256(content).hexdigest())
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


def _checked_type(name: str, content: bytes) -> str:
    shown = isolate(name[: Upload.LONGEST_NAME])
    if not content:
        raise Invalid("empty_file", _("The file {name} is empty. Choose it again.").format(name=shown))
    if len(content) >= Upload.TOO_MANY_BYTES:
        problem = _("The file {name} is too large. PayPal takes files under 10 MB.")
        raise TooLarge("too_large", problem.format(name=shown))
    for content_type, signatures in _SIGNATURES.items():
        if content.startswith(signatures):
            return content_type
    problem = _("The file {name} is not a JPG, PNG, GIF or PDF. Save it as one of these; renaming it is not enough.")
    raise Invalid("unsupported_file", problem.format(name=shown))


def _require_room(size: int) -> None:
    lately = Upload.objects.filter(created_at__gt=timezone.now() - timedelta(days=1))
    if lately.aggregate(total=Sum("size", default=0))["total"] + size > MOST_BYTES_A_DAY:
        raise Invalid("too_many_files", _("This shop has uploaded 500 MB within a day. Try again tomorrow."))
