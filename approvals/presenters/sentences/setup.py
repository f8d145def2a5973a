from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {
    "shop.created": _("The shop was opened."),
    "connection.made": _("The shop was connected to PayPal. Environment: {environment}."),
    "shop.time_zone_changed": _("{who} changed the time zone from {from} to {time_zone}."),
    "webhook.received": _("PayPal sent the event {event_type}."),
}
