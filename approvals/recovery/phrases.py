"""What is said after a restore."""

from django.utils.translation import gettext_lazy as _

from merchants.wording import phrase

RESTORED = phrase(
    "news.restored", _("The shop was restored from a backup, and is frozen until an owner has reviewed what was lost.")
)
NEEDS_A_NEW_RELEASE = phrase(
    "notice.restored",
    _("This comes from a backup, so it needs a new release. Check that nobody has cancelled it since."),
)
ONLY_READ = phrase(
    "notice.restored_in_flight",
    _("This was on its way when the backup was taken, so it is only read. Look in PayPal before you send it again."),
)
MAY_BE_DONE = phrase(
    "notice.restored_in_doubt",
    _("This may have been done after the backup was taken, so it was not sent. Look in PayPal before you send it."),
)
MATCHES_THE_GAP = phrase(
    "check.matches_the_gap",
    _("PayPal shows a payment like this one, of {amount} on {at}, that a restore lost. An owner has to compare them."),
)
GAP_UNKNOWN = phrase(
    "check.gap_unknown",
    _("The shop was restored from a backup, and PayPal does not list what was paid after it. An owner has to check."),
)
