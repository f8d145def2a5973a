"""What an owner asks for. `web` can neither call PayPal nor read a secret back, so it only seals and schedules."""

from django.utils.translation import gettext as _

from audit import chain
from config.connecting.switching import has_unknown_outcomes
from merchants.errors import Conflict, NotAllowed
from merchants.jobs.scheduling import JobType, Queue, schedule
from merchants.models import Member
from merchants.proof import has_second_factor
from merchants.roles import Permission
from merchants.services import logging_refusals
from merchants.wording import render
from paypal_gateway import features, phrases
from paypal_gateway.connections import active_connection, current_connection, require_allowed, seal
from paypal_gateway.models import Connection, Environment, Trial

TRY = JobType("config.connecting.trying.try_credentials", Queue.EXECUTOR)


def ask_to_connect(*, member: Member, environment: str, client_id: str, secret: str, web_store: str) -> None:
    """The working connection is left alone unless these pass."""
    _ask(member, environment=environment, client_id=client_id, sealed_secret=seal(secret), web_store=web_store)


def ask_to_replace_secret(*, member: Member, secret: str) -> None:
    now = active_connection()
    ask_to_connect(
        member=member, environment=now.environment, client_id=now.client_id, secret=secret, web_store=now.web_store
    )


def ask_to_practise(*, member: Member) -> None:
    """On the shop's own simulator account: the one that it had before, if any."""
    before = Connection.objects.filter(environment=Environment.SIMULATOR).order_by("pk").last()
    credentials = {"client_id": before.client_id, "sealed_secret": before.sealed_secret} if before else {}
    _ask(member, environment=Environment.SIMULATOR, **credentials)


def ask_to_test(*, member: Member) -> None:
    member.require(Permission.MANAGE)
    with chain.locked(member.shop_id):
        Trial.objects.filter(problem__isnull=False).delete()
        schedule(features.TEST, shop_id=member.shop_id, subject=str(active_connection().pk))


def _ask(member: Member, *, environment: str, client_id: str = "", **fields: str) -> None:
    with logging_refusals(member, operation="connect"):
        member.require(Permission.MANAGE)
        require_allowed(environment)
        if environment == Environment.LIVE and not has_second_factor(member.user):
            raise NotAllowed("second_factor_required", _("Set up a second factor before you connect live PayPal."))
    with chain.locked(member.shop_id):
        now = current_connection()
        if now and (now.environment, now.client_id) != (environment, client_id) and has_unknown_outcomes():
            raise Conflict("still_sending", render(phrases.STILL_SENDING()))
        Trial.objects.all().delete()
        trial = Trial.objects.create(
            shop=member.shop, member=member, environment=environment, client_id=client_id, **fields
        )
        schedule(TRY, shop_id=member.shop_id, subject=str(trial.pk))
