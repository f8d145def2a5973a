"""What is said about questions, offers, delegations and the freeze."""

from django.utils.translation import gettext_lazy as _

from approvals.recovery import phrases  # noqa: F401 (Every process must know those too.)
from merchants.wording import phrase

HAS_A_QUESTION = phrase("news.question", _("An approver has a question for you: {action}"))
HAS_AN_ANSWER = phrase("news.answer", _("Your question has an answer: {action}"))
HAS_AN_OFFER = phrase("news.offer", _("An approver offers {amount} instead: {action}"))
REPLACED = phrase("notice.replaced", _("It was replaced by a request for {amount}."))

DELEGATED = phrase("news.delegated", _("You may decide on requests for a colleague until {until}."))
DELEGATED_IN_THE_SHOP = phrase("news.delegation", _("An approver has named a delegate until {until}."))
DELEGATION_ENDED = phrase("news.delegation_ended", _("Your delegation has been ended."))

SHOP_FROZEN = phrase("news.frozen", _("The shop has been frozen. No money leaves until an owner lifts the freeze."))
FREEZE_LIFTED = phrase(
    "news.freeze_lifted", _("The freeze has been lifted. What it stopped waits for a manager to release it.")
)
HELD_BY_A_FREEZE = phrase("notice.frozen", _("A freeze stopped this before it was sent. It keeps its approvals."))
