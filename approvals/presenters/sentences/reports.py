from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {
    "movements.exported": _("{who} downloaded the movements of money as {format}, from {from} to {to}."),
}
