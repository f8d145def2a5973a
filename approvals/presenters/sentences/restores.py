from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {
    "action.recovered": _("PayPal shows that it was carried out after the backup was taken. Nothing is sent again."),
    "restore.reviewed": _("{who} reviewed the restore, with PayPal's transactions."),
    "restore.reviewed.unlisted": _("{who} reviewed the restore, and said that they had looked in PayPal."),
}
