from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {
    "payee.listed": _("{name} was listed as a payee."),
    "payee.changed": _("The payee {name} was changed."),
    "payee.removed": _("{name} was taken off the payee list."),
    "policy.activated": _("Version {version} of the policy was activated by {who}."),
    "policy.restored": _("{who} brought back version {restores} of the policy, as version {version}."),
    "request.refused": _("A request from {who} was refused."),
    "request.refused.forbidden": _("{who} tried something that their role does not allow, and was refused."),
    "request.refused.own_request": _("{who} tried to decide on their own request, and was refused."),
    "request.refused.password_required": _("A request from {who} was refused, because no password was given."),
    "request.refused.wrong_password": _("A request from {who} was refused, because the password was wrong."),
    "request.refused.tool_off": _("A request from {who} was refused, because the tool is switched off."),
    "request.refused.invalid_policy": _("A policy from {who} was refused, because it has mistakes."),
    "request.refused.invalid_arguments": _("A request from {who} was refused, because its details were not valid."),
    "chat.override_refused": _("{who} tried to switch the policy off from the chat, and was refused."),
    "planner.model": _("{who} let the model plan, with the built-in planner standing by."),
    "planner.model_only": _("{who} let only the model plan."),
    "planner.built_in": _("{who} kept the shop's text away from the model."),
}
