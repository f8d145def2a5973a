from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {
    "log.exported": _("{who} downloaded the log as {format}."),
    "customer.erased": _("{who} erased a customer."),
    "customer.erased.in_part": _("{who} erased a customer, except for what had not ended yet."),
    "log.key_changed": _("The key that signs checkpoints was changed. The old key signed the change."),
    "log.restored": _("The shop was restored from a backup of {backup_at}. What happened after that is lost."),
    "checkpoint.downloaded": _("{who} downloaded a checkpoint of the log up to entry {size}."),
    "checkpoint.issued": _("The checkpoint of {day} was signed."),
    "checkpoint.mailed": _("The mail of {day} went to {name}, with its checkpoint."),
    "checkpoint.bounced": _("The mail of {day} did not reach {name}: the mail server refused the address."),
}
