"""A customer in the log's side table. The entries themselves hold only digests, and never change."""

import json

from django.db.models import Q

from audit.format import keyed_digest
from audit.models import PersonalText
from config.erasure.plans import Part, Plan
from merchants.models import FormerAddress, Member, Payee

_AT_ONCE = 500


def plan_log(plan: Plan, *, shop_id: str) -> None:
    texts = PersonalText.objects.filter(entry__shop_id=shop_id).exclude(entry__subject__in=plan.held_ids)
    mentions, kept = plan.customer.mentions, _staff_and_payees()
    # Most rows are the same few names of staff.
    written = set(texts.values_list("text", flat=True).distinct()) - kept
    asked = {text for text in written if text in plan.chat_texts or mentions.make_up(text)}
    ours = Q(entry__type__startswith="tool.") | Q(entry__type__startswith="chat.")
    theirs = (
        Q(text__in=[text for text in written if mentions.are_in(text)])
        | Q(entry__subject__in=plan.own_actions)
        | (ours & (Q(text__in=asked) | Q(entry__target_id__in=plan.customer.ids - plan.held_ids)))
    )
    for subject in plan.lost_texts.keys() - plan.own_actions:
        theirs |= Q(entry__subject=subject, text__in=plan.lost_texts[subject])
    rows = texts.filter(theirs).values_list("pk", "key", "text", "entry__line")
    found = [pk for pk, key, text, line in rows if keyed_digest(text, key=key) not in _who_acted(line)]
    plan.touched[Part.LOG].update(found)
    for start in range(0, len(found), _AT_ONCE):
        plan.deleted.append(PersonalText.objects.filter(pk__in=found[start : start + _AT_ONCE]))


def _staff_and_payees() -> set[str]:
    """A buyer who takes a clerk's name must not be able to have the clerk erased."""
    people = [
        *Member.objects.values_list("user__name", "user__email"),
        *Payee.objects.values_list("name", "address"),
        *FormerAddress.objects.values_list("name", "address"),
    ]
    return {text for person in people for text in person}


def _who_acted(line: str) -> set[str]:
    entry = json.loads(line)
    return {name["digest"] for name in (entry["actor"].get("name"), entry["data"].get("delegator")) if name}
