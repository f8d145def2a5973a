"""An argument that is a list of files."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from approvals.models import Upload
from approvals.uploads import ACCEPT, store_upload
from merchants.errors import Invalid
from merchants.models import Member


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.Field):
    """No page can fill in a file input. So files are stored as they arrive, and a form shown again ticks them."""

    widget = FilesInput(attrs={"accept": ACCEPT})

    def __init__(
        self, *, member: Member, ticked: Sequence[str], arriving: Sequence[UploadedFile], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        names = {sha256: name for sha256, _, name in (one.partition(" ") for one in ticked)}
        self._problems = []
        for sent in arriving:
            try:
                file = store_upload(member=member, name=sent.name or "", content=sent.read(Upload.TOO_MANY_BYTES))
            except Invalid as refusal:
                self._problems.append(str(refusal.message))
            else:
                names[file.sha256] = file.name
        self.kept = [{"name": name, "sha256": sha256} for sha256, name in names.items()]

    def clean(self, value: object) -> list[dict[str, str]] | None:
        if self._problems:
            raise forms.ValidationError(self._problems)
        return self.kept or None
