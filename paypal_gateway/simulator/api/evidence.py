"""Reads a provide-evidence request: its JSON part, and its files."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from ..call import Call
from ..clock import in_milliseconds
from ..errors import Refusal
from ..inputs import Input, read_body
from ..messages import Json, present
from ..multipart import Part, read_parts
from ..records import Dispute
from .dispute_options import evidence_types

MAX_FILE_BYTES = 10_000_000
MAX_TOTAL_BYTES = 50_000_000
_FILE_NAME = re.compile(r"[A-Za-z0-9_, -]+\.(?P<extension>[A-Za-z]+)")
_SIGNATURES = {"jpg": b"\xff\xd8\xff", "jpeg": b"\xff\xd8\xff", "gif": b"GIF8", "png": b"\x89PNG", "pdf": b"%PDF"}

Note = Annotated[str, Field(min_length=1, max_length=2000)]
Reference = Annotated[str, Field(min_length=1, max_length=255)]


class Tracking(Input):
    carrier_name: Annotated[str, Field(pattern=r"^[0-9A-Z_]{1,255}$")]
    carrier_name_other: Note | None = None
    tracking_number: Reference
    tracking_url: str | None = None


class Info(Input):
    tracking_info: Annotated[list[Tracking], Field(min_length=1, max_length=10)] | None = None
    refund_ids: Annotated[list[Reference], Field(min_length=1, max_length=100)] | None = None


class Entry(Input):
    evidence_type: str
    evidence_info: Info | None = None
    notes: Note | None = None
    item_id: Annotated[str, Field(pattern=r"^[A-Za-z0-9]{1,255}$")] | None = None


class Submission(Input):
    evidences: Annotated[list[Entry], Field(min_length=1, max_length=100)]


def read_evidence(call: Call, dispute: Dispute) -> list[Json]:
    """The entries as the dispute will show them. The files go with the first, and only their names are kept."""
    parts = read_parts(call.request)
    inputs = [part for part in parts if part.name == "input"]
    if [part.media_type for part in inputs] != ["application/json"]:
        raise _refuse("MISSING_OR_INVALID_REQUEST_BODY", "Send one part named input, typed application/json.")
    entries = read_body(replace(call.request, body=inputs[0].content), Submission).evidences
    if len(entries) > 1 and not all(entry.item_id for entry in entries):
        raise _refuse("ITEM_ID_IS_MANDATORY_FOR_MULTIPLE_EVIDENCES", "Each of several entries needs an item_id.")
    for entry in entries:
        _check_entry(entry, dispute)
    files = [part for part in parts if part.name != "input"]
    for file in files:
        _check_file(file)
    if sum(len(file.content) for file in files) > MAX_TOTAL_BYTES:
        raise _refuse("INVALID_EVIDENCE_FILE", f"The files are over {MAX_TOTAL_BYTES} bytes in all.")
    stamp = {
        "source": "SUBMITTED_BY_SELLER",
        "date": in_milliseconds(call.now),
        "dispute_life_cycle_stage": dispute.stage,
    }
    shown = [entry.model_dump(exclude_none=True) | stamp for entry in entries]
    shown[0] |= present(documents=[{"name": file.filename} for file in files] or None)
    return shown


def _check_entry(entry: Entry, dispute: Dispute) -> None:
    info = entry.evidence_info or Info()
    if entry.evidence_type not in evidence_types(dispute):
        raise _refuse("EVIDENCE_TYPE_IS_NOT_ALLOWED", f"This dispute takes {', '.join(evidence_types(dispute))}.")
    if entry.evidence_type == "PROOF_OF_FULFILLMENT" and not info.tracking_info:
        raise _refuse("MISSING_TRACKING_INFO", "Proof of fulfilment needs a carrier and a tracking number.")
    if entry.evidence_type == "PROOF_OF_REFUND" and not info.refund_ids:
        raise _refuse("MISSING_REFUND_ID", "Proof of a refund needs its id.")


def _check_file(file: Part) -> None:
    name = _FILE_NAME.fullmatch(file.filename or "")
    if name is None:
        raise _refuse("INVALID_EVIDENCE_FILE", "A file's name has ASCII letters, digits, -_, spaces and one dot.")
    signature = _SIGNATURES.get(name["extension"].lower())
    if signature is None or not file.content.startswith(signature):
        raise _refuse("INVALID_EVIDENCE_FILE", f"{file.filename} is not the JPG, GIF, PNG or PDF that it has to be.")
    if len(file.content) >= MAX_FILE_BYTES:
        raise _refuse("INVALID_EVIDENCE_FILE", f"{file.filename} is not under {MAX_FILE_BYTES} bytes.")


def _refuse(issue: str, message: str) -> Refusal:
    return Refusal(400, message, issue=issue)
