"""What the pages' forms share."""

from django import forms

from merchants.errors import Refused


class PageForm(forms.Form):
    def add_refusal(self, refusal: Refused) -> None:
        """Show a service's refusal beside the fields that it blames, or else above the form."""
        problems = refusal.details.get("fields") or {None: refusal.message}
        for name, problem in problems.items():
            self.add_error(name if name in self.fields else None, problem)


class TextField(forms.CharField):
    """Several lines of text. A browser counts a line end as one character, but sends two."""

    widget = forms.Textarea(attrs={"dir": "auto", "rows": 2})

    def to_python(self, value: str | None) -> str | None:
        return super().to_python(value and value.replace("\r\n", "\n"))
