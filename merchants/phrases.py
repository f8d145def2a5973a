from django.utils.translation import gettext_lazy as _

from merchants.wording import phrase

YOUR_RESET_LINK_MADE = phrase(
    "people.your_reset_link_made",
    _("An owner made a link that sets your password. If you did not ask for it, tell the other owners or the host."),
)
RESET_LINK_MADE = phrase(
    "people.reset_link_made", _("Another owner made a link that sets a member's password. The log says whose.")
)
YOUR_PASSWORD_RESET = phrase(
    "people.your_password_reset", _("Your password was reset with a link. If that was not you, tell an owner at once.")
)
RESET_LINK_USED = phrase(
    "people.reset_link_used", _("A member's password was set with a link that another owner made. The log says whose.")
)
SOMEONE_JOINED = phrase("people.joined", _("Someone has accepted an invitation to the shop."))
YOUR_ROLE_CHANGED = phrase("people.your_role_changed", _("An owner has changed your role in the shop."))
SECOND_FACTOR_REQUIRED = phrase(
    "people.second_factor_required",
    _("This shop now asks approvers for a second factor. Set one up to go on approving."),
)
