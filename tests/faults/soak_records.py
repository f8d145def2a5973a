"""What the soak does in the database itself: it opens the shops, and paces itself. Its verdict uses none of this."""

from django.db import close_old_connections
from django_scopes import scopes_disabled

from approvals.models import Action
from audit.chain import system
from config.shops import open_shop
from merchants.roles import Role
from merchants.services import add_member
from merchants.tenancy import in_shop
from merchants.tokens import create_token
from paypal_gateway.connections import connect
from paypal_gateway.models import Environment

HOST = system("host")


def open_connected_shop(slug, account):
    """Returns a clerk's token and the owner's."""
    shop = open_shop(slug=slug, name=slug, language="en", time_zone="UTC", actor=HOST)
    with in_shop(shop):
        clerk, owner = (
            add_member(shop=shop, email=f"{role}@{slug}.example", name=role, role=role, actor=HOST)
            for role in (Role.CLERK, Role.OWNER)
        )
        owner.user.set_password(account["client_secret"])
        owner.user.save()
        credentials = {"client_id": account["client_id"], "secret": account["client_secret"]}
        connect(shop=shop, environment=Environment.SIMULATOR, actor=HOST, **credentials)
        return [create_token(member=member, actor=HOST) for member in (clerk, owner)]


def actions_in(*states):
    """Listing them through the API twice a second would cost more than paying them."""
    close_old_connections()  # The database may have crashed.
    with scopes_disabled():
        return list(Action.objects.filter(state__in=states).values_list("shop_id", "id", "tool", "state", named=True))
