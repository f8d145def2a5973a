"""Reading entries and checkpoints, and telling what else a file may be."""

import email
import json
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from email.message import Message
from typing import Any

from audit.format import is_signed
from audit.verifier.faults import Unsound

Document = dict[str, Any]

_decode = json.JSONDecoder().decode
_MOST_PARTS_OF_A_MAIL = 50
_LONGEST_HEADER = 1000
_OTHER_FILES = {
    (BOM_UTF16_LE, BOM_UTF16_BE): "in UTF-16, as Notepad or PowerShell's > may save it",
    (b"PK\x03\x04",): "an XLSX or ZIP file",
    (b"\x1f\x8b",): "compressed",
    (b'"seq",', b"seq,"): "the CSV export",
    (b"<!",): "a web page",
    (b'{"error"',): "an error from the API",
    (b'{"checkpoint"',): "only a checkpoint",
    (b"{\n", b"{\r", b"["): "JSON that was laid out anew",
}


def json_object(line: bytes) -> Document:
    try:
        value = _decode(line.decode())
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def is_checkpoint(fields: Any) -> bool:
    """Whole, and signed by the key that it names."""
    match fields:
        case {"shop": str(), "size": int(size), "head": str(), "at": str(), "public_key": str(key)} if size >= 0:
            try:
                return is_signed(fields, public_key=bytes.fromhex(key))
            except (ValueError, RecursionError):
                return False
    return False


def kept_checkpoint(content: bytes, *, number: int) -> Document:
    """The signature covers its values, so it may have been saved in any layout and encoding, or inside its mail."""
    fields = _checkpoint_in(content) or next(filter(None, map(_checkpoint_in, _attachments(content))), None)
    if fields is None:
        raise Unsound(0, "not_a_checkpoint", number=number)
    if not is_checkpoint(fields):
        raise Unsound(0, "bad_checkpoint", number=number)
    return fields


def refuse_other_files(first_line: bytes) -> None:
    if not first_line:
        raise Unsound(0, "not_an_export", what="empty")
    for starts, what in _OTHER_FILES.items():
        if first_line.startswith(starts):
            raise Unsound(0, "not_an_export", what=what)


def _checkpoint_in(content: bytes) -> Document | None:
    try:
        fields = json.loads(content)["checkpoint"]
    except (KeyError, TypeError, ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


class _Mail(Message):
    def set_raw(self, name: str, value: str) -> None:
        super().set_raw(name, value[:_LONGEST_HEADER])


def _attachments(content: bytes) -> list[bytes]:
    """Python's parser recurses into each part, and its time grows as the square of their depth or a header's length."""
    if content.lower().count(b"content-type") > _MOST_PARTS_OF_A_MAIL:
        return []
    parts = (part.get_payload(decode=True) for part in email.message_from_bytes(content, _Mail).walk())
    return [part for part in parts if isinstance(part, bytes)]
