from django.utils.translation import gettext_lazy as _

from merchants.wording import phrase

KEEP_A_CHECKPOINT = phrase(
    "log.keep_a_checkpoint",
    _("This server sends no mail, so no checkpoint reaches you. Download one from the log, and keep it elsewhere."),
)
