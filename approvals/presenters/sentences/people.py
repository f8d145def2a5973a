from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {
    "member.added": _("{name} joined the shop. Role: {role}."),
    "token.created": _("An API token was made for {name}."),
    "token.revoked": _("An API token of {name} was revoked."),
    "request.refused.limited_token": _("A request from {who} was refused, because the token can only read and ask."),
}
