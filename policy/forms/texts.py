"""A draft's YAML, and a sentence."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from merchants.forms import PageForm, TextField
from policy import sentences
from policy.document import MAX_CHARACTERS

_AS_CODE = {"dir": "ltr", "wrap": "off", "spellcheck": "false", "autocapitalize": "off", "autocorrect": "off"}


class SourceForm(PageForm):
    source = TextField(
        label=_("The policy, in YAML"),
        help_text=_("It is saved in your draft even if it has mistakes. The active policy stays."),
        strip=False,
        widget=forms.Textarea(attrs={**_AS_CODE, "rows": 24, "class": "editor"}),
    )
    seen = TextField(required=False, strip=False, widget=forms.HiddenInput)

    def __init__(self, data: Any = None, *, is_mandate: bool, **options: Any) -> None:
        super().__init__(data, **options)
        if is_mandate:
            self.fields["source"].label = _("The mandate, in YAML")
            self.fields["source"].help_text = _("It is saved in your draft even if it has mistakes. The mandate stays.")

    def clean_source(self) -> str:
        """Not `max_length`, with which a browser would cut a pasted text without a word."""
        source: str = self.cleaned_data["source"]
        if len(source) > MAX_CHARACTERS:
            raise forms.ValidationError(_("A policy has at most {count} characters.").format(count=MAX_CHARACTERS))
        return source


class SentenceForm(PageForm):
    text = TextField(
        label=_("Say it in your own words"),
        help_text=_("A sentence about refunds changes the rules for refunds, and leaves the rest."),
        widget=forms.Textarea(attrs={"dir": "auto", "rows": 3, "placeholder": " "}),
    )

    def __init__(self, data: Any, *, is_mandate: bool) -> None:
        super().__init__(data)
        if is_mandate:
            self.fields["text"].help_text = _("Say what the agent may do. It is added to the rules below.")

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if len(text) > sentences.MAX_CHARACTERS:
            raise forms.ValidationError(sentences.Why.TOO_LONG.message)
        return text
