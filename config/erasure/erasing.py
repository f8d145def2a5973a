"""Working out an erasure, and carrying it out."""

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from audit import chain
from config.erasure import actions, mirror
from config.erasure.conversations import plan_conversations
from config.erasure.customers import Customer, customer_at, customer_of_record
from config.erasure.files import plan_files
from config.erasure.log import plan_log
from config.erasure.plans import Plan
from config.erasure.sweeping import sweep_soon
from merchants.errors import Conflict
from merchants.models import Member, Shop
from merchants.roles import Permission
from paypal_gateway.mirror.erased import put_mark
from paypal_gateway.models import ErasureMark, Payment
from paypal_gateway.search.index import file_payment


def plan_erasure(*, member: Member, record_id: str = "", address: str = "") -> Plan:
    """Of the customer whom a record is about or, without one, of an address. It writes nothing."""
    member.require(Permission.MANAGE)
    return _plan(member.shop, customer_of_record(record_id) if record_id else customer_at(address))


def erase_customer(*, member: Member, record_id: str = "", address: str = "") -> Plan:
    """All that can go now goes in one transaction. The plan says what had to wait."""
    with chain.locked(member.shop_id):
        plan = plan_erasure(member=member, record_id=record_id, address=address)
        if not plan.counts:
            raise Conflict("nothing_to_erase", _("There is nothing that can be erased now."))
        for row, columns in plan.changed:
            row.save(update_fields=columns)
            if isinstance(row, Payment):
                file_payment(row, is_new=False)
        for rows in plan.deleted:
            rows.delete()
        customer = plan.customer
        like = ErasureMark(shop_id=member.shop_id, alias=customer.alias, customer=customer.digest, at=timezone.now())
        for kind, key in plan.marks:
            put_mark(kind, key, like=like)
        data = {"erased": {part.value: count for part, count in plan.counts.items()}}
        outcome = {"code": "in_part" if plan.has_leftovers else "in_full"}
        chain.record(member.shop_id, "customer.erased", actor=member.actor, subject=record_id, data=data | outcome)
        sweep_soon(shop_id=member.shop_id)
    return plan


def _plan(shop: Shop, customer: Customer) -> Plan:
    with translation.override(shop.language):
        plan = Plan(customer=customer, placeholder=_("(erased)"))
    others, concerning = list(mirror.mentioning(plan)), actions.concerning(plan)
    mirror.hold_open_records(plan, customer.records + others)
    actions.hold_open_actions(plan, concerning)
    mirror.hold_relatives(plan)

    mirror.plan_records(plan, others=others)
    mirror.plan_deliveries(plan)
    actions.plan_actions(plan, concerning)
    actions.plan_tasks(plan)
    plan_conversations(plan)
    plan_files(plan)
    plan_log(plan, shop_id=shop.pk)
    return plan
