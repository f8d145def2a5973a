from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {
    "action.approved.as_delegate": _("{who} approved it for {delegator}."),
    "action.rejected.as_delegate": _("{who} rejected it for {delegator}."),
    "action.questioned": _("{who} asked a question about it."),
    "action.questioned.as_delegate": _("{who} asked a question about it for {delegator}."),
    "action.answered": _("{who} answered the question."),
    "action.offered": _("{who} offered {amount} instead."),
    "action.offered.as_delegate": _("{who} offered {amount} instead, for {delegator}."),
    "action.cancelled.replaced": _("{who} took the offer, and a new request replaced this one."),
    "action.asked_again": _("{who} asked for it again, in a new request."),
    "action.attached": _("{who} attached {name}."),
    "delegation.started": _("{who} named {delegate} as their delegate."),
    "delegation.ended": _("{who} ended the delegation from {delegator} to {delegate}."),
    "shop.frozen": _("{who} froze the shop."),
    "shop.unfrozen": _("{who} lifted the freeze."),
}
