"""The executor's test of new credentials."""

from contextlib import suppress
from datetime import timedelta

import httpx
from django.db import IntegrityError
from django.utils import timezone

from audit import chain
from config.connecting.practice import open_practice_account
from config.connecting.switching import is_busy, take_into_use
from merchants.models import Shop
from merchants.roles import Permission
from merchants.wording import Message
from paypal_gateway import phrases
from paypal_gateway.client import PayPal
from paypal_gateway.connections import current_connection, seal
from paypal_gateway.errors import BadCredentials, PayPalError
from paypal_gateway.features import explain, features_of
from paypal_gateway.models import Connection, Environment, Trial

# An executor that comes back after an outage must not change the environment under people who have given up waiting.
_LAPSES_AFTER = timedelta(minutes=10)
_WAITS_FOR_QUIET = timedelta(seconds=30)


class _Failed(Exception):
    def __init__(self, problem: Message) -> None:
        super().__init__()
        self.problem = problem


def try_credentials(shop: Shop, subject: str) -> timedelta | None:
    pending = Trial.objects.filter(pk=subject, problem__isnull=True).select_related("member__user")
    trial = pending.first()
    if trial is None:
        return None
    try:
        if timezone.now() - trial.created_at > _LAPSES_AFTER:
            raise _Failed(phrases.TRIAL_LAPSED())
        tested = _tested(trial)
        with chain.locked(shop.pk):
            # Another may have replaced it meanwhile.
            trial = pending.first()
            return _conclude(trial, tested) if trial else None
    except _Failed as failure:
        problem = failure.problem
    except IntegrityError:
        problem = phrases.APP_TAKEN()
    with chain.locked(shop.pk):
        if trial := pending.first():
            pending.update(problem=problem, sealed_secret="")
            data = {"environment": trial.environment, "code": problem["phrase"]}
            chain.record(shop.pk, "connection.failed", actor=trial.member.actor, data=data)
    return None


def _conclude(trial: Trial, tested: Connection) -> timedelta | None:
    if not trial.member.can(Permission.MANAGE):
        raise _Failed(phrases.TRIAL_LAPSED())
    now = current_connection()
    if now and (now.environment, now.client_id) != (tested.environment, tested.client_id) and is_busy():
        if timezone.now() - trial.created_at > _WAITS_FOR_QUIET:
            raise _Failed(phrases.STILL_SENDING())
        return timedelta(seconds=3)
    take_into_use(tested, member=trial.member)
    trial.delete()
    return None


def _tested(trial: Trial) -> Connection:
    """Not saved."""
    candidate = Connection(
        shop_id=trial.shop_id,
        environment=trial.environment,
        client_id=trial.client_id,
        sealed_secret=trial.sealed_secret,
        web_store=trial.web_store,
    )
    try:
        if trial.environment == Environment.SIMULATOR and not (trial.client_id and _signs_in(candidate)):
            candidate.client_id, secret = open_practice_account(trial.shop)
            candidate.sealed_secret = seal(secret)
        candidate.features = features_of(candidate)
    except httpx.HTTPError:
        raise _Failed(phrases.NO_SIMULATOR()) from None
    except PayPalError as error:
        raise _Failed(_why(candidate, error)) from None
    return candidate


def _why(candidate: Connection, error: PayPalError) -> Message:
    if type(error) is not BadCredentials:
        return explain(error, environment=candidate.environment)
    # Never the other way round: live PayPal is called only for someone who has confirmed it.
    if candidate.environment == Environment.LIVE:
        candidate.environment = Environment.SANDBOX
        with suppress(PayPalError):
            if _signs_in(candidate):
                return phrases.KEYS_ARE_FOR_SANDBOX()
    return phrases.KEYS_REFUSED()


def _signs_in(candidate: Connection) -> bool:
    try:
        PayPal(candidate).scopes()
    except BadCredentials:
        return False
    return True
