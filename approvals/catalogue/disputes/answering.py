"""Messages and evidence, which move no money."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Literal, Self, get_args

from django.utils.translation import gettext_lazy as _
from pydantic import Field, model_validator

from approvals.catalogue.arguments import PayPalId, personal
from approvals.catalogue.base import Assessment, Check, Line, Outcome
from approvals.catalogue.disputes.acting import LONGEST_TEXT, DisputeArguments, DisputeTool, Prose, ended
from approvals.catalogue.disputes.case import FULFILMENT, OTHER, REFUND
from approvals.catalogue.files import File, content_of, uploads_of
from approvals.catalogue.tracking import Carrier, TrackingNumber
from approvals.models import Action
from approvals.states import State
from merchants.schemas import FieldProblem
from merchants.wording import Message, phrase
from paypal_gateway import reads, writes
from paypal_gateway.client import PayPal, Request
from paypal_gateway.dispute_words import evidence_in_words
from paypal_gateway.errors import Unknown
from paypal_gateway.models import Dispute, DisputeAction, Refund
from paypal_gateway.selectors import mirrored
from paypal_gateway.writes.disputes import EVIDENCE_FILE_TYPES

MOST_BYTES_IN_ALL = 50_000_000
_MOST_FILES = 20

_MESSAGE = phrase("send_dispute_message", _("Send the buyer a message in dispute {dispute_id}"))
_EVIDENCE = phrase("provide_dispute_evidence", _("Submit evidence in dispute {dispute_id}"))
_NOT_ASKED_FOR = phrase("check.evidence_type", _("PayPal takes only these kinds of evidence here: {kinds}."))
_NO_SUCH_REFUND = phrase("check.evidence_refund", _("The disputed payment has no refund {refund_id}. Check the id."))
_NO_SUCH_FILE = phrase("check.evidence_file", _("File {number} was not uploaded to this shop. Upload it first."))
_NOT_FOR_PAYPAL = phrase(
    "check.file_kind", _("PayPal does not take file {number}. Use a JPG, PNG, GIF or PDF under 10 MB.")
)
_TOO_LARGE = phrase(
    "check.evidence_size", _("The files come to more than 50 MB. Leave some out, or make them smaller.")
)

EvidenceType = Literal[
    "PROOF_OF_FULFILLMENT",
    "PROOF_OF_REFUND",
    "PROOF_OF_DELIVERY_SIGNATURE",
    "PROOF_OF_RECEIPT_COPY",
    "RETURN_POLICY",
    "BILLING_AGREEMENT",
    "ITEM_DESCRIPTION",
    "OTHER",
]


class MessageArguments(DisputeArguments):
    message: Prose = personal("The buyer sees this.", max_length=LONGEST_TEXT)


class SendDisputeMessage(DisputeTool[MessageArguments]):
    name = "send_dispute_message"
    description = _("Send the buyer a message in a dispute.")
    arguments = MessageArguments
    has_amount = False
    needs = DisputeAction.SEND_MESSAGE
    passes_the_turn = True

    def sentence(self, arguments: MessageArguments) -> Message:
        return _MESSAGE(dispute_id=arguments.dispute_id)

    def assess_in(self, dispute: Dispute, action: Action, arguments: MessageArguments) -> Assessment:
        return Assessment(lines=[Line()])

    def request(self, action: Action, arguments: MessageArguments) -> Request:
        return writes.send_dispute_message(dispute_id=arguments.dispute_id, message=arguments.message)

    def outcome_in(
        self, dispute: Dispute, action: Action, arguments: MessageArguments, *, since: datetime
    ) -> Outcome | None:
        is_there = action.paypal_id or dispute.has_message(arguments.message, since=since)
        return ended(State.SUCCEEDED, dispute) if is_there else None


class EvidenceArguments(DisputeArguments):
    evidence_type: EvidenceType
    notes: Prose | None = personal("PayPal and the buyer may see this.", max_length=LONGEST_TEXT, default=None)
    tracking_number: TrackingNumber | None = personal("For proof of fulfilment.", max_length=100, default=None)
    carrier: Carrier | None = personal("Such as DHL or Aramex.", max_length=64, default=None)
    refund_id: PayPalId | None = Field(None, description="For proof of a refund.")
    files: list[File] = Field([], max_length=_MOST_FILES, description="Uploaded JPG, PNG, GIF or PDF files.")

    @model_validator(mode="after")
    def _proves_something(self) -> Self:
        if (self.evidence_type == FULFILMENT or self.carrier) and not self.tracking_number:
            raise FieldProblem("tracking_number", str(_("Proof of shipment needs the tracking number.")))
        if self.evidence_type == REFUND and not self.refund_id:
            raise FieldProblem("refund_id", str(_("Proof of a refund needs the refund's id.")))
        if not (self.notes or self.files or self.tracking_number or self.refund_id):
            raise FieldProblem("notes", str(_("Write a note or add a file.")))
        return self


class ProvideDisputeEvidence(DisputeTool[EvidenceArguments]):
    name = "provide_dispute_evidence"
    description = _("Submit evidence in a dispute.")
    arguments = EvidenceArguments
    has_amount = False
    needs = DisputeAction.PROVIDE_EVIDENCE

    def sentence(self, arguments: EvidenceArguments) -> Message:
        return _EVIDENCE(dispute_id=arguments.dispute_id)

    def assess_in(self, dispute: Dispute, action: Action, arguments: EvidenceArguments) -> Assessment:
        kinds = kinds_taken(dispute.requested_evidence)
        not_asked_for = _NOT_ASKED_FOR(kinds=[evidence_in_words(kind) for kind in kinds])
        checks = [Check("evidence_type", arguments.evidence_type in kinds, not_asked_for, look_up_first=True)]
        if arguments.refund_id:
            refund = mirrored(Refund, action.connection, arguments.refund_id)
            is_its = refund is not None and refund.capture_id == dispute.capture_id and refund.status not in Refund.VOID
            problem = _NO_SUCH_REFUND(refund_id=arguments.refund_id)
            checks.append(Check("evidence_refund", is_its, problem, look_up_first=True))
        if arguments.files:
            checks.append(_check_files(arguments.files))
        return Assessment(checks=checks, lines=[Line()])

    def refresh(self, paypal: PayPal, arguments: EvidenceArguments) -> None:
        super().refresh(paypal, arguments)
        if arguments.refund_id:
            with suppress(Unknown):
                reads.read_refund(paypal, arguments.refund_id)

    def request(self, action: Action, arguments: EvidenceArguments) -> Request:
        uploads = uploads_of(arguments.files)
        return writes.provide_dispute_evidence(
            dispute_id=arguments.dispute_id,
            evidence_type=arguments.evidence_type,
            notes=arguments.notes,
            tracking_number=arguments.tracking_number,
            carrier=arguments.carrier,
            refund_id=arguments.refund_id,
            files=[
                {"name": file.name, "sha256": file.sha256, "content_type": uploads[file.sha256].content_type}
                for file in arguments.files
            ],
        )

    def attachments(self, arguments: EvidenceArguments) -> Mapping[str, bytes]:
        uploads = uploads_of(arguments.files)
        return {digest: content for digest, upload in uploads.items() if (content := content_of(upload))}

    def outcome_in(
        self, dispute: Dispute, action: Action, arguments: EvidenceArguments, *, since: datetime
    ) -> Outcome | None:
        is_there = action.paypal_id or dispute.has_evidence(arguments.evidence_type, arguments.notes, since=since)
        return ended(State.SUCCEEDED, dispute) if is_there else None


def kinds_taken(asked: list[str]) -> list[str]:
    """What PayPal asks for. A kind that we have no name for goes as OTHER."""
    ours = get_args(EvidenceType)
    return list(dict.fromkeys(kind if kind in ours else OTHER for kind in asked or ours))


def _check_files(files: list[File]) -> Check:
    uploads = uploads_of(files)
    for number, file in enumerate(files, start=1):
        if file.sha256 not in uploads:
            return Check("evidence_files", False, _NO_SUCH_FILE(number=number))
        # A file that was attached to a request has met looser rules than PayPal's.
        upload = uploads[file.sha256]
        if upload.content_type not in EVIDENCE_FILE_TYPES or upload.size >= upload.TOO_MANY_BYTES:
            return Check("evidence_files", False, _NOT_FOR_PAYPAL(number=number))
    return Check("evidence_files", sum(uploads[file.sha256].size for file in files) <= MOST_BYTES_IN_ALL, _TOO_LARGE())
