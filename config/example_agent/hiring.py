"""The tokens for one run, made in the demo's database as `tillguard token create` would."""

from collections.abc import Iterator
from contextlib import contextmanager

from agent.api_client import BadSetup
from approvals.catalogue import VOCABULARY
from approvals.departures import withdraw_what_no_longer_stands
from audit import chain
from config.sample.shops import sample_members
from merchants.agents import agent_named, create_agent, revoke_agent
from merchants.models import Token
from merchants.roles import Role
from merchants.tenancy import in_shop
from merchants.tokens import create_token, revoke_tokens
from paypal_gateway.connections import active_connection
from paypal_gateway.models import Environment
from policy.mandates import Mandate
from policy.services import set_mandate

_SHOP = "candles"
_NAME = "Example buyer"
_DEMO = chain.system("demo")


@contextmanager
def tokens_for_a_run() -> Iterator[tuple[str, str]]:
    """The agent's and the owner's. The agent is new each time, so that every run starts with a full budget."""
    owner = next((one for one in sample_members() if (one.shop_id, one.role) == (_SHOP, Role.OWNER)), None)
    if owner is None:
        raise BadSetup("not_a_demo", "This data folder has no sample shop. Give the --data-dir of `tillguard demo`.")
    with in_shop(owner.shop):
        with chain.locked(_SHOP):
            if active_connection().environment != Environment.SIMULATOR:
                raise BadSetup("not_a_demo", "The sample shop is connected to PayPal. This runs only on the simulator.")
            if earlier := agent_named(_NAME):
                revoke_agent(agent=earlier, actor=_DEMO)
                withdraw_what_no_longer_stands(shop_id=_SHOP, actor=_DEMO)
            agent = create_agent(shop=owner.shop, name=_NAME, actor=_DEMO)
            set_mandate(agent=agent, source=Mandate.BUYER.source("USD"), vocabulary=VOCABULARY, actor=_DEMO)
            agents, owners = (create_token(member=one, actor=_DEMO, label=_NAME) for one in (agent.member, owner))
        try:
            yield agents, owners
        finally:
            revoke_tokens(
                Token.objects.filter(member__in=[agent.member, owner], label=_NAME), shop_id=_SHOP, actor=_DEMO
            )
