from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {
    "shop.created": _("The shop was opened."),
    "connection.made": _("The shop was connected to PayPal. Environment: {environment}."),
    "connection.secret_replaced": _("{who} gave the PayPal connection's secret anew. Environment: {environment}."),
    "connection.failed": _("{who} tried to connect PayPal, and nothing was changed. Environment: {environment}."),
    "policy.kept": _("{who} chose to keep the standard policy."),
    "setup.closed": _("{who} put the setup checklist away."),
    "shop.details_saved": _("{who} saved the shop's details. Its name is {name}."),
    "doctor.payout_asked": _("The host asked for a test payout in the name of {name}."),
    "shop.time_zone_changed": _("{who} changed the time zone from {from} to {time_zone}."),
    "webhook.received": _("PayPal sent the event {event_type}."),
    "webhook.listed": _("PayPal's list of events showed {event_type}, which had not been delivered."),
}
