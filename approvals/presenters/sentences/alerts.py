from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {
    "action.passed_on": _("No manager had decided, so the owners were told."),
    "destination.added": _("{who} had alerts sent to the chat {label}, on {service}."),
    "destination.language_set": _("{who} changed the language of the chat {label}."),
    "destination.tested": _("{who} sent a test to the chat {label}."),
    "destination.removed": _("{who} stopped alerts to the chat {label}."),
    "destination.broke": _("Alerts stopped reaching the chat {label}."),
}
