from django import forms
from django.utils.translation import gettext_lazy as _

from merchants.forms import PageForm, TextField

_AS_CODE = {"dir": "ltr", "wrap": "off", "spellcheck": "false", "autocapitalize": "off", "autocorrect": "off"}


class PolicyForm(PageForm):
    source = TextField(
        label=_("The policy, in YAML"),
        help_text=_("It is checked first. If anything is wrong, the active policy stays."),
        strip=False,
        widget=forms.Textarea(attrs={**_AS_CODE, "rows": 24, "class": "editor"}),
    )
    edited_from = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def rebase(self, version: int) -> None:
        self.data = {**dict(self.data.items()), "edited_from": str(version)}
