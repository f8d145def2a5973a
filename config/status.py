"""What every page of a shop keeps true: its counts, the workers, and the back-fill."""

from dataclasses import dataclass

from agent.model.standing import Standing, standing
from approvals.presenters.inboxes import INBOXES
from config.health import stopped_queues
from merchants.models import Member
from merchants.notifications import unread
from merchants.pages import version_of
from merchants.wording import Message
from paypal_gateway.models import Connection, Environment
from paypal_gateway.sync.freshness import progress


@dataclass(frozen=True, kw_only=True)
class Status:
    connection_id: int | None
    environment: Environment | None
    planner: Standing
    unread: int
    waiting: int
    needing_attention: int
    stopped_queues: list[str]
    is_frozen: bool
    back_filled_percent: int | None  # None when there is nothing to wait for.
    sync_problem: Message | None

    @property
    def version(self) -> str:
        return f"{self.connection_id or 'none'}.{version_of(self)}"


def status_for(member: Member) -> Status:
    connection = Connection.objects.filter(is_active=True).first()
    back_fill = progress(connection) if connection else None
    return Status(
        connection_id=connection.pk if connection else None,
        environment=Environment(connection.environment) if connection else None,
        planner=standing(),
        unread=unread(member).count(),
        waiting=INBOXES["approval"]().count(),
        needing_attention=INBOXES["attention"]().count(),
        stopped_queues=stopped_queues(),
        is_frozen=member.shop.is_frozen,
        back_filled_percent=back_fill.percent if back_fill and not back_fill.is_done else None,
        sync_problem=back_fill.problem if back_fill else None,
    )
