"""What the jobs around a purchase store for people."""

from django.utils.translation import gettext_lazy as _

from merchants.wording import phrase

LINK_IS_READY = phrase(
    "news.wallet_link", _("An agent asks to pay {amount} from your wallet. You can approve it at PayPal.")
)
NO_LONGER_WAITS = phrase(
    "notice.purchase_gone", _("The purchase that this was for no longer waits for its wallet's holder.")
)
NOT_AGREED = phrase("wallet.not_agreed", _("Nobody agreed at PayPal in time. Link the wallet again."))
