from django.utils.translation import gettext as _

from approvals.catalogue.orders import CreateOrder
from approvals.checkouts.links import links_of, renewal_key, successor
from approvals.checkouts.standing import standings_of
from approvals.decisions.proposing import Origin, propose
from approvals.models import Action, Channel
from merchants.errors import Conflict
from merchants.models import Member


def renew(*, member: Member, action: Action) -> Action:
    """Ask for a new link on the same terms, unless someone has already."""
    links = links_of(action)
    if action.tool == CreateOrder.name:
        if renewal := successor(action, links):
            return renewal
        standing = standings_of([action]).get(action.pk)
        if standing and standing.can_be_renewed:
            return propose(
                member=member,
                tool_name=action.tool,
                arguments=action.arguments,
                idempotency_key=renewal_key(links),
                origin=Origin(channel=Channel.FORM),
            ).action
    raise Conflict("not_renewable", _("Only a checkout that its buyer has not paid can be renewed."))
