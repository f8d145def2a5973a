"""Taking tested credentials into use, so that nothing crosses from one connection to the next."""

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from agent.models import Turn
from approvals import states
from approvals.models import Action
from approvals.phrases import CONNECTION_CHANGED
from approvals.selectors import actions
from approvals.states import State
from approvals.transitions import move
from audit import chain
from merchants.models import Member, Notification
from merchants.notifications import notify
from merchants.selectors import owners
from paypal_gateway.connections import activate, current_connection
from paypal_gateway.models import Connection, Feature
from paypal_gateway.phrases import CONNECTION_MADE
from paypal_gateway.sync import start

_PAGES_OF_RECORDS = ("actions", "approvals", "attention", "payments", "records")


def unsent() -> QuerySet[Action]:
    """What a change of connection cancels."""
    return actions().filter(state__in=states.CANCELLABLE)


def has_unknown_outcomes() -> bool:
    """Those may need a replay or a person. What is merely pending at PayPal is followed from any environment."""
    return actions().filter(state=State.UNCERTAIN, connection__is_active=True).exists()


def is_busy() -> bool:
    """A message that was typed for one connection must not be carried out on the next."""
    is_sending = actions().filter(state=State.EXECUTING).exists()
    return is_sending or has_unknown_outcomes() or Turn.objects.filter(status=Turn.Status.RUNNING).exists()


def take_into_use(tested: Connection, *, member: Member) -> None:
    """An app that the shop has used before gets its row back, and with it its records. The caller holds the lock."""
    same_app = Connection.objects.filter(environment=tested.environment, client_id=tested.client_id)
    connection = same_app.order_by("is_active", "pk").last() or tested
    connection.sealed_secret, connection.web_store = tested.sealed_secret, tested.web_store
    connection.features, connection.can_read_disputes = tested.features, tested.features[Feature.DISPUTES]
    connection.tested_at, connection.problem = timezone.now(), None
    before = current_connection()
    if before == connection:
        connection.save()
        data = {"connection": connection.pk, "environment": connection.environment}
        chain.record(member.shop_id, "connection.secret_replaced", actor=member.actor, data=data)
        start(connection)
    else:
        if before:
            _leave(before, member=member, is_for_another_environment=before.environment != connection.environment)
        activate(connection, actor=member.actor)
    others = [owner for owner in owners() if owner.pk != member.pk]
    notify(members=others, message=CONNECTION_MADE(), path=reverse("connection", args=[member.shop_id]))


def _leave(connection: Connection, *, member: Member, is_for_another_environment: bool) -> None:
    for action in unsent().order_by("created_at"):
        notice = {"code": "connection", "message": CONNECTION_CHANGED()}
        move(action, State.CANCELLED, actor=member.actor, notice=notice)
    if is_for_another_environment:
        front_door = reverse("shop", args=[connection.shop_id])
        about_records = Q(*(Q(path__startswith=front_door + page) for page in _PAGES_OF_RECORDS), _connector=Q.OR)
        Notification.objects.filter(about_records, read_at=None).update(read_at=timezone.now())
