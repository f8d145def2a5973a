"""An argument that is a list of files."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from approvals.uploads import ACCEPT, FOR_APPROVERS, FOR_PAYPAL, File, Purpose, receive
from merchants.errors import Invalid
from merchants.models import Member


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.Field):
    """No page can fill in a file input. So files are stored as they arrive, and a form shown again ticks them."""

    widget = FilesInput(attrs={"accept": ACCEPT})

    def __init__(
        self,
        *,
        member: Member,
        ticked: Sequence[str],
        arriving: Sequence[UploadedFile],
        purpose: Purpose = FOR_PAYPAL,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        names = {sha256: name for sha256, _, name in (one.partition(" ") for one in ticked)}
        self._problems = []
        for sent in arriving:
            try:
                file = receive(sent, member=member, purpose=purpose)
            except Invalid as refusal:
                self._problems.append(str(refusal.message))
            else:
                names[file.sha256] = file.name
        self.kept = [{"name": name, "sha256": sha256} for sha256, name in names.items()]

    def clean(self, value: object) -> list[dict[str, str]] | None:
        if self._problems:
            raise forms.ValidationError(self._problems)
        return self.kept or None


class AttachmentsField(FilesField):
    """Files for the approver, which are no argument of the tool."""

    def __init__(self, *, member: Member, ticked: Sequence[str], arriving: Sequence[UploadedFile]) -> None:
        super().__init__(
            member=member,
            ticked=ticked,
            arriving=arriving,
            purpose=FOR_APPROVERS,
            required=False,
            label=_("Photos or a PDF"),
            help_text=_("The shop's staff see them. PayPal, models and agents do not."),
        )

    def files(self) -> list[File]:
        """Raises Invalid."""
        return [File.read(one) for one in self.kept]
