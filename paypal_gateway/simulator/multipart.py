"""Splits a multipart/form-data body into its parts."""

from dataclasses import dataclass
from email.message import Message
from email.parser import HeaderParser

from .errors import Refusal
from .messages import Request


@dataclass(frozen=True)
class Part:
    name: str
    filename: str | None
    media_type: str
    content: bytes


def read_parts(request: Request) -> list[Part]:
    boundary = _headers(f"Content-Type: {request.headers.get('content-type', '')}").get_boundary()
    # The e-mail parser reads line by line, which is slow for 50 MB of files, so it gets only the headers.
    pieces = (b"\r\n" + request.body).split(f"\r\n--{boundary}".encode())
    if boundary is None or len(pieces) < 3 or not pieces[-1].startswith(b"--"):
        raise Refusal(400, "The body is not whole multipart/form-data.", issue="MALFORMED_REQUEST")
    return [_part(piece) for piece in pieces[1:-1]]


def _part(piece: bytes) -> Part:
    head, _, content = piece.partition(b"\r\n\r\n")
    headers = _headers(head.decode(errors="replace").lstrip())
    name = headers.get_param("name", "", header="content-disposition")
    return Part(str(name), headers.get_filename(), headers.get_content_type(), content)


def _headers(text: str) -> Message:
    return HeaderParser().parsestr(text)
