from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {
    "wallet.asked": _("{who} began to link a wallet with the category {category}."),
    "wallet.linked": _("PayPal saved the wallet of {name}, and agents can buy with it."),
    "wallet.changed": _("{who} gave the wallet the category {category}."),
    "wallet.unlinked": _("{who} unlinked the wallet of {name}."),
    "wallet.failed": _("Linking or unlinking the wallet of {name} did not finish at PayPal."),
    "task.issued": _("{who} gave the agent {name} a task: {instruction}"),
    "task.withdrawn": _("{who} withdrew a task of the agent {name}: {instruction}"),
    "purchase.approved_at_paypal": _("PayPal shows that the wallet's holder approved {amount}."),
}
