"""Reading an object of any kind by its id, for a role that cannot call PayPal."""

import logging
from contextlib import suppress

from merchants.jobs.scheduling import JobType, Queue, is_scheduled, schedule
from merchants.models import Shop
from paypal_gateway.client import PayPal
from paypal_gateway.errors import Rejected, Unknown, Unreadable
from paypal_gateway.models import Connection, Mirrored
from paypal_gateway.reads.kinds import KINDS

logger = logging.getLogger(__name__)

LOOK_UP = JobType("paypal_gateway.reads.looking_up.look_up", Queue.EXECUTOR)


def request_look_up(connection: Connection, model: type[Mirrored], paypal_id: str) -> None:
    schedule(LOOK_UP, shop_id=connection.shop_id, subject=subject_for(connection, model, paypal_id))


def is_looking_up(connection: Connection, model: type[Mirrored], paypal_id: str) -> bool:
    return is_scheduled(LOOK_UP, subject_for(connection, model, paypal_id))


def look_up(shop: Shop, subject: str) -> None:
    connection, model, paypal_id = named_by(subject)
    with suppress(Unknown):
        read_if_possible(PayPal(connection), model, paypal_id)


def read_if_possible(paypal: PayPal, model: type[Mirrored], paypal_id: str) -> None:
    """Gives up on what asking again would not mend. Raises Unknown, and faults that should pass."""
    try:
        KINDS[model].read(paypal, paypal_id)
    except Unknown:
        raise
    except (Rejected, Unreadable) as error:
        logger.warning("Could not read %s for %s: %r", paypal_id, paypal.connection.shop_id, error)


def subject_for(connection: Connection, model: type[Mirrored], paypal_id: str) -> str:
    """How a job names one of PayPal's objects."""
    return f"{connection.pk}:{model._meta.model_name}:{paypal_id}"


def named_by(subject: str) -> tuple[Connection, type[Mirrored], str]:
    connection_id, kind, paypal_id = subject.split(":")
    model = next(model for model in KINDS if model._meta.model_name == kind)
    return Connection.objects.get(pk=connection_id), model, paypal_id
