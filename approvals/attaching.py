"""Photos and PDFs on a request. They can be added until someone approves, and never removed or replaced."""

from collections.abc import Sequence
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db.models import Prefetch
from django.utils.translation import gettext as _

from approvals import states
from approvals.catalogue.files import File, uploads_of
from approvals.models import Action, Attachment, Signoff
from approvals.selectors import seen_by
from approvals.states import State
from approvals.transitions import log
from approvals.uploads import FOR_APPROVERS, receive
from audit import chain
from merchants.errors import Conflict, Invalid, NotAllowed
from merchants.models import Member
from merchants.roles import Permission
from merchants.services import logging_refusals

_OPEN_TO_FILES = states.EXPIRING - {State.AWAITING_RELEASE}


def with_attachments() -> "Prefetch[str]":
    return Prefetch("attachments", Attachment.objects.select_related("upload").defer("upload__content"))


def takes_files(action: Action) -> bool:
    return action.state in _OPEN_TO_FILES and all(one.kind != Signoff.Kind.APPROVED for one in action.signoffs.all())


def _require_may_attach(action: Action, member: Member) -> None:
    member.require(Permission.ASK)
    if member.pk != action.requester_id or member.is_agent:
        raise NotAllowed("forbidden", _("Only the person who asked can attach a file."))
    if not takes_files(action):
        raise Conflict("wrong_state", _("Someone has approved this or it is decided, so its files stay as they are."))


def attach(*, member: Member, action_id: UUID, sent: Sequence[UploadedFile]) -> Action:
    """All of them or none."""
    with logging_refusals(member, operation="attach", subject=str(action_id)), chain.locked(member.shop_id):
        action = seen_by(member, action_id)
        _require_may_attach(action, member)
        if not sent:
            raise Invalid("no_file", _("Choose a file first."))
        add_files(action, receive_all(sent, member=member))
    return action


def receive_all(sent: Sequence[UploadedFile], *, member: Member) -> list[File]:
    require_few_enough(len(sent))
    return [receive(one, member=member, purpose=FOR_APPROVERS) for one in sent]


def add_files(action: Action, files: Sequence[File]) -> None:
    """In the transaction that made the action, or from `attach`. A file that it has is passed over."""
    if not files:
        return
    attached = set(action.attachments.values_list("upload__sha256", flat=True))
    new = {file.sha256: file for file in files if file.sha256 not in attached}
    uploads = uploads_of(list(new.values()))
    require_few_enough(len(attached) + len(new))
    if len(uploads) < len(new):
        raise Invalid("unknown_file", _("A file was not received. Choose it again."))
    for sha256, file in new.items():
        Attachment.objects.create(shop_id=action.shop_id, action=action, upload=uploads[sha256], name=file.name)
        log(action, "attached", actor=action.requester.actor, data={"tool": action.tool} | file.for_the_log())


def require_few_enough(count: int) -> None:
    if count > Attachment.MOST:
        raise Invalid("too_many_files", _("A request can carry 10 files at most."))


def files_of(action: Action) -> list[File]:
    return [File(name=name, sha256=sha256) for name, sha256 in action.attachments.values_list("name", "upload__sha256")]
