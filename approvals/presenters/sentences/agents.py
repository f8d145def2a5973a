from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {
    "agent.created": _("{who} made the agent {name}."),
    "agent.changed": _("{who} changed the settings of the agent {name}."),
    "agent.paused": _("{who} paused the agent {name}."),
    "agent.resumed": _("{who} resumed the agent {name}."),
    "agent.revoked": _("{who} revoked the agent {name}."),
    "team.saved": _("{who} gave the team {name} a budget of {amount}."),
    "mandate.activated": _("Version {version} of the mandate of {name} was activated by {who}."),
    "request.refused.paused": _("A request from {who} was refused, because the agent is paused."),
}
