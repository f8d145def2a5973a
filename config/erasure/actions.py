"""A customer in requests: their terms, what was said about them, what was sent and what came back."""

from typing import Any

from django.db.models import Q

from approvals import states
from approvals.catalogue import WRITE_TOOLS, declared, is_readable
from approvals.catalogue.base import LocalTool
from approvals.catalogue.terms import Kind, kind_of
from approvals.erased import alias_of, erased_key
from approvals.models import Action, Attachment, Dispatch, Movement, Offer, Question, Signoff, Task, new_digest_key
from audit.chain import Personal
from config.erasure.mentions import texts_in
from config.erasure.plans import Part, Plan

REMARKS: dict[Any, tuple[str, ...]] = {Signoff: ("note",), Offer: ("note",), Question: ("text", "answer")}
_ADDRESSES = {"recipient", "supplier", "buyer_email", "subscriber_email"}
_NOTHING_SENT: dict[str, Any] = {"path": "", "shown_at": "", "body": None, "files": []}
_LINKS = {"approval_url", "payer_url"}


def concerning(plan: Plan) -> list[Action]:
    """Those about one of their records, and those that name them anywhere. The payee list is not about customers."""
    customer, found = plan.customer, set()
    texts = Action.objects.values_list("pk", "paypal_id", "arguments", "words", "idempotency_key", "result")
    for pk, paypal_id, arguments, *rest in texts.iterator():
        if customer.ids & {paypal_id, *texts_in(arguments)} or customer.mentions.are_in([arguments, *rest]):
            found.add(pk)
    for model, columns in (REMARKS | {Attachment: ("name",)}).items():
        rows = model.objects.values_list("action", *columns).iterator()
        found |= {pk for pk, *said in rows if customer.mentions.are_in(said)}
    on_the_list = [name for name, tool in WRITE_TOOLS.items() if isinstance(tool, LocalTool)]
    about_a_payee = Q(tool__in=on_the_list) if customer.is_a_payee else Q(pk=None)
    return list(Action.objects.filter(pk__in=found).exclude(about_a_payee).order_by("created_at"))


def hold_open_actions(plan: Plan, actions: list[Action]) -> None:
    for action in actions:
        if action.state in states.OPEN:
            plan.open_actions.append(action)
            plan.held_ids |= {action.reference} | (plan.customer.ids & {*_targets(action), *texts_in(action.result)})


def plan_actions(plan: Plan, actions: list[Action]) -> None:
    for action in actions:
        if action.state in states.OPEN or plan.held_ids & _targets(action):
            plan.held_ids.add(action.reference)
        else:
            _plan_action(plan, action)


def plan_tasks(plan: Plan) -> None:
    """An agent must not buy on an instruction that nobody can read."""
    in_use = Action.objects.filter(state__in=states.OPEN, arguments__has_key="task_id")
    waiting = {action.arguments["task_id"]: action for action in in_use}
    for task in Task.objects.all():
        if not plan.customer.mentions.are_in(task.instruction):
            continue
        if (action := waiting.get(str(task.pk))) is None:
            plan.change(task, under=(Part.ACTIONS, task), instruction=plan.placeholder, is_withdrawn=True)
        elif action not in plan.open_actions:
            plan.open_actions.append(action)


def _plan_action(plan: Plan, action: Action) -> None:
    under, is_theirs = (Part.ACTIONS, action.pk), _is_theirs(plan, action)
    # The log's view of the arguments says which are people's text. Of a row that was edited, only names can be told.
    marked = declared(action)[1].for_the_log() if is_readable(action) else action.arguments
    arguments = _arguments(plan, marked, is_theirs=is_theirs)
    if is_theirs:
        plan.own_actions.add(action.reference)
        plan.file_digests |= {file["sha256"] for file in action.arguments.get("files", [])}
    if is_theirs or arguments != action.arguments:
        for dispatch in Dispatch.objects.filter(action=action):
            plan.change(dispatch, under=under, request=dispatch.request | _NOTHING_SENT, seal="")
    if arguments != action.arguments:
        plan.lost_texts[action.reference] = set(texts_in(action.arguments)) - set(texts_in(arguments))
        # With the old key, the hash in the log would confirm a guess at the old text.
        plan.change(action, under=under, arguments=arguments, digest_key=new_digest_key())
    key = action.idempotency_key
    plan.change(
        action,
        under=under,
        words=plan.blank(action.words, is_theirs=is_theirs),
        result=_result(plan, action.result, is_theirs=is_theirs),
        idempotency_key=erased_key(key) if plan.customer.mentions.are_in(key) else key,
    )
    for model, columns in REMARKS.items():
        for row in model.objects.filter(action=action):
            plan.change(
                row, under=under, **{one: plan.blank(getattr(row, one), is_theirs=is_theirs) for one in columns}
            )
    for movement in Movement.objects.filter(action=action).exclude(payee=""):
        if alias_of(movement.payee) == plan.customer.alias and not plan.customer.is_a_payee:
            plan.change(movement, under=under, payee=plan.customer.alias)


def _is_theirs(plan: Plan, action: Action) -> bool:
    """A batch is theirs only when it pays nobody else."""
    items = action.arguments.get("items") or [action.arguments]
    is_to_them = _is_to_them(plan, action.arguments) or all(_is_to_them(plan, item) for item in items)
    return is_to_them or bool(plan.customer.ids & _targets(action))


def _is_to_them(plan: Plan, terms: dict[str, Any]) -> bool:
    addresses = texts_in([getattr(terms[name], "text", terms[name]) for name in _ADDRESSES & terms.keys()])
    return plan.customer.address in addresses and not _pays_a_payee(plan, terms)


def _pays_a_payee(plan: Plan, terms: dict[str, Any]) -> bool:
    """An item of a batch has no currency of its own, as an invoice has."""
    return plan.customer.is_a_payee and ("supplier" in terms or ("recipient" in terms and "currency" not in terms))


def _targets(action: Action) -> set[str]:
    return {action.paypal_id, *texts_in(action.arguments)} - {""}


def _arguments(plan: Plan, value: Any, *, is_theirs: bool, name: str = "") -> Any:
    """They must still pass their tool's checks, or the request could no longer be shown."""
    if isinstance(value, dict):
        is_theirs = is_theirs or _is_to_them(plan, value)
        kept = _ADDRESSES if _pays_a_payee(plan, value) else ()
        return {
            key: getattr(item, "text", item) if key in kept else _arguments(plan, item, is_theirs=is_theirs, name=key)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_arguments(plan, item, is_theirs=is_theirs, name=name) for item in value]
    text = value.text if isinstance(value, Personal) else value
    if not isinstance(text, str):
        return text
    if kind_of(name) is Kind.ADDRESS or name in _ADDRESSES:
        return plan.customer.alias if text == plan.customer.address else text
    blanked = plan.blank(text, is_theirs=is_theirs and isinstance(value, Personal))
    return "ERASED" if name == "tracking_number" and blanked != text else blanked


def _result(plan: Plan, value: Any, *, is_theirs: bool, is_outsiders: bool = False) -> Any:
    if isinstance(value, dict):
        return {
            key: None
            if is_theirs and key in _LINKS
            else _result(plan, item, is_theirs=is_theirs, is_outsiders=is_outsiders or key == "third_party")
            for key, item in value.items()
        }
    if is_theirs and is_outsiders and isinstance(value, str | list):
        return type(value)()
    if isinstance(value, list):
        return [_result(plan, item, is_theirs=is_theirs, is_outsiders=is_outsiders) for item in value]
    return plan.blank(value) if isinstance(value, str) else value
