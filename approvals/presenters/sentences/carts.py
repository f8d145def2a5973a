from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {
    "purchase.scored": _("The model scored how well the cart fits the instruction: {score} out of 100."),
    "purchase.not_scored": _("No model scored the cart, so only the built-in check compared it with the instruction."),
}
