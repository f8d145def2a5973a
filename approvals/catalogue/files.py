"""Files as arguments. The digest is among the terms, so an approval covers the bytes."""

import hashlib
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from approvals.catalogue.arguments import Arguments, OneLine, personal
from approvals.models import Upload


class File(Arguments):
    name: Annotated[str, OneLine] = personal("As the upload's answer gave it.", max_length=Upload.LONGEST_NAME)
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")


def uploads_of(files: Sequence[File]) -> dict[str, Upload]:
    """Those that this shop has, by digest, without their bytes."""
    rows = Upload.objects.filter(sha256__in=[file.sha256 for file in files]).defer("content")
    return {upload.sha256: upload for upload in rows}


def content_of(upload: Upload) -> bytes | None:
    """None if the row was edited, so that nobody is shown one file while another is sent."""
    content = bytes(upload.content)
    return content if hashlib.sha256(content).hexdigest() == upload.sha256 else None
