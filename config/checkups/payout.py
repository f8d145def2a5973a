"""One cent through the guard: a real action by an owner, which the policy judges and people approve like any other."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from django.conf import settings

from approvals import jobs, states
from approvals.decisions.proposing import Origin, propose
from approvals.documents import action_document
from approvals.models import Channel
from approvals.selectors import fresh
from approvals.states import State
from audit import chain
from audit.chain import Personal
from audit.selectors import entries, readable
from config.checkups.connections import comes_true, run_job
from config.checkups.errands import NoAnswer, ask
from config.checkups.findings import Finding, Verdict
from config.checkups.installation import PATIENCE
from merchants.errors import Invalid, NotAllowed, NotFound, Refused
from merchants.jobs.scheduling import Queue
from merchants.models import Shop
from merchants.selectors import owners
from merchants.tenancy import in_shop
from paypal_gateway.connections import active_connection
from paypal_gateway.models import Environment

_TOPIC = "test payout"
_AT_THE_SIMULATOR = "doctor@example.com"


@dataclass(frozen=True)
class Asked:
    action_id: str = ""
    url: str = ""
    refusal: str = ""


def pay_a_cent(*, slug: str | None, owner: str | None, to: str | None, wait: float) -> Iterator[Finding]:
    shops = list(Shop.objects.filter(pk=slug) if slug else Shop.objects.all()[:2])
    if len(shops) != 1:
        yield Finding(Verdict.FAIL, _TOPIC, "It needs one shop.", "Name one that exists with --shop SLUG.")
        return
    # Chosen here, so that a task that the queue delivers twice makes one action.
    reference = f"doctor-{secrets.token_hex(4)}"
    try:
        asked: Asked = ask(Queue.DECIDER, ask_for_a_cent, shops[0].pk, owner, to, reference, patience=PATIENCE)
    except NoAnswer as error:
        asked = Asked(refusal=str(error))
    if asked.refusal:
        yield Finding(Verdict.FAIL, _TOPIC, asked.refusal)
        return
    with in_shop(shops[0]):
        yield from _follow(asked, shop=shops[0], wait=wait)


def ask_for_a_cent(slug: str, owner: str | None, to: str | None, reference: str) -> Asked:
    """In the decider, since only `web` may propose."""
    # Under one lock with the proposal, so that the shop cannot go live in between.
    with in_shop(Shop.objects.get(pk=slug)), chain.locked(slug):
        try:
            return _propose(owner, to, reference)
        except Refused as refusal:
            return Asked(refusal=str(refusal.message))


def _propose(email: str | None, to: str | None, reference: str) -> Asked:
    environment = active_connection().environment
    if environment == Environment.LIVE:
        raise NotAllowed("live", "This shop is connected to live PayPal, where no test payout is ever made.")
    if environment == Environment.SANDBOX and not to:
        raise Invalid("to", "Give --to ADDRESS: a personal sandbox account, from PayPal's developer dashboard.")
    member = next((one for one in owners() if email is None or one.user.email == email.strip().lower()), None)
    if member is None:
        raise NotFound("owner", f"{email} is not an owner of this shop.")
    item = {"recipient": to or _AT_THE_SIMULATOR, "amount": "0.01", "invoice_ref": reference, "purpose": "A test"}
    action = propose(
        member=member,
        tool_name="create_payout",
        arguments={"currency": "USD", "items": [item], "reason": "tillguard doctor --sandbox"},
        idempotency_key=reference,
        origin=Origin(channel=Channel.API),
    ).action
    data = {"member": str(member.pk), "name": Personal(member.name)}
    chain.record(member.shop_id, "doctor.payout_asked", actor=chain.system("host"), subject=str(action.pk), data=data)
    return Asked(str(action.pk), settings.PUBLIC_URL + action.get_absolute_url())


def _follow(asked: Asked, *, shop: Shop, wait: float) -> Iterator[Finding]:
    action = fresh(asked.action_id)
    if action.state in states.WAITING:
        says = f"0.01 USD is {State(action.state).label.lower()}, as the shop's policy asks."
        yield Finding(Verdict.NOTE, _TOPIC, says, f"Have it dealt with at {asked.url}")
    comes_true(lambda: fresh(asked.action_id).state not in states.OPEN, patience=wait)
    action = fresh(asked.action_id)
    if action.state != State.SUCCEEDED:
        shown = action_document(action)
        why = " ".join(one.message for one in ([shown.notice] if shown.notice else shown.reasons))
        later = f" It stays open: `tillguard reconcile {action.pk}` checks it." if action.state in states.OPEN else ""
        yield Finding(Verdict.FAIL, _TOPIC, f"Its state is {action.state}. {why}{later}", f"See {asked.url}")
        return
    has_run = run_job(jobs.RECONCILE, shop=shop, subject=asked.action_id, patience=PATIENCE)
    entry = entries(shop.pk).filter(subject=asked.action_id, type="action.reconciled").last()
    where = "the simulator" if action.connection.environment == Environment.SIMULATOR else "PayPal's sandbox"
    if has_run and entry and readable(entry).data.get("state") == State.SUCCEEDED:
        yield Finding(Verdict.OK, _TOPIC, f"0.01 USD was paid and reconciled with {where}: batch {action.paypal_id}.")
    else:
        yield Finding(Verdict.FAIL, _TOPIC, f"It was sent, but {where} did not confirm it again.", f"See {asked.url}")
