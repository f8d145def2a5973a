"""Offering a smaller amount, and the requester's taking it."""

from django.utils.translation import gettext as _

from approvals import phrases, states
from approvals.catalogue import declared, sentence_of
from approvals.catalogue.arguments import exact_amount
from approvals.catalogue.terms import Term
from approvals.decisions import rights
from approvals.decisions.approving import Given, record_approval, require_proof
from approvals.decisions.circumstances import circumstances_of
from approvals.decisions.successors import follow, may_be_followed, sole_amount, with_value
from approvals.models import Action, Offer, Signoff
from approvals.people import askers_of, voice_of
from approvals.selectors import fresh
from approvals.states import State
from approvals.transitions import amend, log, move, said_about, sign_off
from merchants.errors import Conflict, Refused, invalid_field
from merchants.models import Member
from merchants.money import Money
from merchants.notifications import notify
from merchants.schemas import FieldProblem


def open_offer(action: Action) -> Offer | None:
    offers = list(action.offers.all()) if action.state == State.PENDING_APPROVAL else []
    return offers[-1] if offers else None


def may_be_lowered(action: Action, member: Member) -> None:
    may_be_followed(action, member)
    _amount_of(action)


def has_an_offer(action: Action, member: Member) -> None:
    if open_offer(action) is None:
        raise Conflict("no_offer", _("Nobody has offered another amount."))
    may_be_followed(action, member)


def offer(action: Action, member: Member, given: Given) -> None:
    """The action goes on waiting, and can still be approved or rejected as it is."""
    term, amount = _amount_of(action), _money(action, given.amount)
    asked = _money(action, term.value)
    if amount >= asked:
        raise invalid_field("amount", _("Offer less than {amount}.").format(amount=asked.display()))
    declared(action)[0].parse(with_value(action, term, amount.amount))
    require_proof(member, [amount], is_proven=given.is_proven)
    delegation = voice_of(member, action).delegation
    made = {
        "offerer_id": member.pk,
        "delegation_id": delegation.pk if delegation else None,
        "amount_minor": amount.minor,
        "note": given.note,
        "circumstances": circumstances_of(action).digest,
    }
    if (latest := open_offer(action)) and all(getattr(latest, name) == value for name, value in made.items()):
        return
    Offer.objects.create(shop_id=action.shop_id, action=action, currency=amount.currency, **made)
    data = said_about(action, note=given.note, delegation=delegation)
    data |= {"amount": amount.amount, "currency": amount.currency}
    amend(action, moved_seq=log(action, "offered", actor=member.actor, data=data))
    news = phrases.HAS_AN_OFFER(amount=amount, action=sentence_of(action))
    notify(members=[action.requester], message=news, path=action.get_absolute_url())


def accept(action: Action, member: Member, given: Given) -> Action:
    """The old action ends in the transaction that makes the new one, so the two can never both pay."""
    taken = action.offers.latest("pk")
    if given.amount and _money(action, given.amount) != taken.amount:
        raise Conflict("offer_changed", _("The offer has changed. Look at it again."))
    is_unchanged = circumstances_of(action).digest == taken.circumstances
    notice = {"code": "replaced", "message": phrases.REPLACED(amount=taken.amount)}
    data = sign_off(action, Signoff.Kind.CANCELLED, member=member, note="") | {"code": "replaced"}
    move(action, State.CANCELLED, actor=member.actor, data=data, notice=notice)
    later = follow(action, with_value(action, _amount_of(action), taken.amount.amount))
    if is_unchanged and _stands_as_approval(taken, earlier=action, later=later):
        record_approval(later, taken.offerer, by_offer=True)
    return fresh(later.pk)


def disarm_offers_of(member: Member) -> None:
    """They can still be taken, but never as this person's approval. The caller holds the lock."""
    Offer.objects.filter(offerer=member, action__state__in=states.CANCELLABLE).update(circumstances="")


def _stands_as_approval(taken: Offer, *, earlier: Action, later: Action) -> bool:
    voice = voice_of(taken.offerer, later)
    has_news = any(one not in earlier.warnings for one in later.warnings) or not (
        set(later.observations) <= set(earlier.observations)
    )
    if later.state != State.PENDING_APPROVAL or has_news or voice.delegation != taken.delegation:
        return False
    try:
        rights.an_approver(later, taken.offerer)
        require_proof(taken.offerer, [taken.amount], is_proven=True)
    except Refused:
        return False
    return voice.people.isdisjoint(askers_of(earlier))


def _amount_of(action: Action) -> Term:
    term = sole_amount(action)
    if term is None:
        raise Conflict("no_single_amount", _("This request has no single amount to lower. Reject it, and say why."))
    return term


def _money(action: Action, text: str) -> Money:
    currency = action.arguments["currency"]
    try:
        return Money.parse(exact_amount(text, currency), currency)
    except FieldProblem as problem:
        raise invalid_field("amount", str(problem)) from None
