"""Reading entries and checkpoints, and telling what else a file may be."""

import email
import json
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from email.message import Message
from typing import Any

import orjson

from audit.format import canonical, is_signed
from audit.verifier.faults import Unsound

Document = dict[str, Any]


class _Fraction(float):
    """A type that orjson refuses, since it does not write every float as RFC 8785 does."""


_decode = json.JSONDecoder(parse_float=_Fraction, parse_constant=_Fraction).decode
_NEXT_MAIL = re.compile(rb"^(?=From )", re.MULTILINE)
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


def is_canonical(entry: Document, line: bytes) -> bool:
    """Any other form could have two readings, as one with a repeated key has. The first try is much the faster."""
    with suppress(TypeError):
        if orjson.dumps(entry, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER) == line:
            return True
    try:
        return canonical(entry) == line
    except (ValueError, RecursionError):
        return False


def is_checkpoint(fields: Any) -> bool:
    """Whole, and signed by the key that it names."""
    match fields:
        case {"shop": str(), "size": int(size), "head": str(), "at": str(), "public_key": str(key)} if size >= 0:
            try:
                return is_signed(fields, public_key=bytes.fromhex(key))
            except (ValueError, RecursionError):
                return False
    return False


def kept_checkpoints(content: bytes, *, number: int) -> list[Document]:
    """The signature covers the values, so one may be saved in any layout and encoding, or in a mail or a mailbox."""
    attached = (part for mail in _NEXT_MAIL.split(content) for part in _attachments(mail))
    alone = _checkpoint_in(content)
    found = [alone] if alone else list(filter(None, map(_checkpoint_in, attached)))
    if not found:
        raise Unsound(0, "not_a_checkpoint", number=number)
    if not all(map(is_checkpoint, found)):
        raise Unsound(0, "bad_checkpoint", number=number)
    if not all(fields["size"] for fields in found):
        raise Unsound(0, "empty_checkpoint", number=number)
    return found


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
