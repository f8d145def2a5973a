"""What the chat says only of a model's work."""

from django.utils.translation import gettext_lazy as _

from merchants.wording import phrase

DIFFERS = phrase(
    "warning.differs_from_message", _("The model's proposal differs from what the message asks. Check every term.")
)
REPEATED = phrase("chat.repeated", _("The model repeated an earlier request, so nothing new was done. It stands as:"))
BECAUSE = phrase("chat.because", "{cause} {consequence}")
