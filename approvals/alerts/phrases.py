from django.utils.translation import gettext_lazy as _

from merchants.wording import phrase

WAS_PASSED_ON = phrase("news.passed_on", _("No manager has decided, so it has come to the owners: {action}"))
EXPIRES_SOON = phrase("news.expires_soon", _("Still waiting, and expires {time}: {action}"))
IS_DONE = phrase("news.done", _("Done: {action}"))
WAS_CANCELLED = phrase("news.cancelled", _("Cancelled: {action}"))
DISPUTE_IS_DUE = phrase("news.dispute_due", _("Answer the dispute {id} over {amount} by {time}."))

TEST = phrase("news.chat_test", _("This is a test. The shop's alerts will arrive here."))
CHAT_IS_BROKEN = phrase(
    "news.chat_broken", _("Alerts are not reaching one of the shop's chats. Nothing else is affected.")
)
NOT_TAKEN = phrase("destination.not_taken", _("The service did not answer, or refused the message. Check the address."))
NOT_ALLOWED = phrase("destination.not_allowed", _("The host no longer allows this destination."))
UNREADABLE = phrase("destination.unreadable", _("The server's keys have changed. Remove this chat and add it again."))
