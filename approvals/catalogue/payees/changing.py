"""The list decides who may be paid unasked, so no policy can let it change without approval."""

from collections.abc import Iterator

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from approvals.catalogue.base import Assessment, Cancellation, Check, Line, LocalTool
from approvals.catalogue.payees.arguments import NewPayee, PayeeAddress, PayeeChange
from approvals.catalogue.payees.reading import summary
from approvals.catalogue.payouts import findings
from approvals.catalogue.payouts.directory import Directory
from approvals.catalogue.payouts.reviewing import listing_mark, recent_buyers
from approvals.models import Action, Movement
from merchants.models import Payee
from merchants.payees import change_payee, list_payee, unlist_payee
from merchants.text import fold, mailbox
from merchants.wording import Message, phrase
from paypal_gateway.client import Json
from policy.language import Decision

_ADD = phrase("add_payee", _("Add a payee"))
_UPDATE = phrase("update_payee", _("Change a payee"))
_READDRESS = phrase("update_payee.address", _("Change a payee's address"))
_REMOVE = phrase("remove_payee", _("Remove a payee"))
_ALWAYS = phrase("check.payee_change", _("A change to the payee list always needs approval."))
_UNKNOWN = phrase("check.unknown_payee", _("No payee has this address. Look it up in the payee list."))
_ADDRESS_TAKEN = phrase("check.address_taken", _("A payee has this address already. Change that payee instead."))
_NAME_TAKEN = phrase("check.name_taken", _("A payee has this name already. Change that payee, or use another name."))
_NO_CHANGE = phrase("check.no_change", _("The payee list says this already, so there is nothing to change."))
_NEW_ADDRESS = phrase(
    "warning.new_address",
    _(
        "Payouts will go to a new address, and those waiting for the old one will be cancelled. Scammers pose as a "
        "supplier with new details. Call the payee on a number that you already had."
    ),
)
_ADDRESS_GONE = phrase(
    "notice.payee_changed",
    _("An address in this request was taken off the payee list, so nothing was sent. Check the list, and ask again."),
)
_WAS_CANCELLED = phrase("news.payee_changed", _("Cancelled, because the payee list changed: {action}"))
_WARNINGS = {"look_alike": findings.LOOK_ALIKE, "recent_buyer": findings.RECENT_BUYER}


class AddPayee(LocalTool[NewPayee]):
    name = "add_payee"
    description = _("Add someone to the payee list.")
    arguments = NewPayee

    def sentence(self, arguments: NewPayee) -> Message:
        return _ADD()

    def assess(self, action: Action, arguments: NewPayee) -> Assessment:
        directory = Directory()
        return _assessment(
            [_name_is_free(arguments.name, directory), *_address_checks(action, arguments.address, directory)]
        )

    def apply(self, action: Action, arguments: NewPayee) -> Json:
        details = arguments.model_dump(exclude={"reason"}, exclude_none=True)
        return summary(list_payee(shop=action.shop, at=timezone.now(), actor=action.requester.actor, **details))


class UpdatePayee(LocalTool[PayeeChange]):
    name = "update_payee"
    description = _("Change a listed payee's name, address or category.")
    arguments = PayeeChange

    def sentence(self, arguments: PayeeChange) -> Message:
        return _UPDATE() if arguments.new_address in {None, arguments.address} else _READDRESS()

    def assess(self, action: Action, arguments: PayeeChange) -> Assessment:
        directory = Directory()
        payee = directory.listed.pop(arguments.address, None)  # Its own name and address are no clash.
        checks = [Check("not_found", payee is not None, _UNKNOWN())]
        if payee is None:
            return Assessment(checks=checks)
        after = arguments.applied_to(payee)
        checks.append(Check("no_change", any(getattr(payee, name) != after[name] for name in after), _NO_CHANGE()))
        if after["name"] != payee.name:
            checks.append(_name_is_free(after["name"], directory))
        if after["address"] != payee.address:
            checks += _address_checks(action, after["address"], directory)
            return _assessment(checks, payee, _NEW_ADDRESS())
        return _assessment(checks, payee)

    def apply(self, action: Action, arguments: PayeeChange) -> Json:
        payee = Payee.objects.get(address=arguments.address)
        before = summary(payee)
        change_payee(payee=payee, at=timezone.now(), actor=action.requester.actor, **arguments.applied_to(payee))
        return summary(payee) | {"before": before}

    def cancels(self, arguments: PayeeChange) -> Cancellation | None:
        return None if arguments.new_address in {None, arguments.address} else _waiting_for(arguments.address)


class RemovePayee(LocalTool[PayeeAddress]):
    name = "remove_payee"
    description = _("Take someone off the payee list.")
    arguments = PayeeAddress

    def sentence(self, arguments: PayeeAddress) -> Message:
        return _REMOVE()

    def assess(self, action: Action, arguments: PayeeAddress) -> Assessment:
        payee = Payee.objects.filter(address=arguments.address).first()
        exists = Check("not_found", payee is not None, _UNKNOWN())
        return _assessment([exists], payee)

    def apply(self, action: Action, arguments: PayeeAddress) -> Json:
        payee = Payee.objects.get(address=arguments.address)
        before = summary(payee)
        unlist_payee(payee=payee, actor=action.requester.actor)
        return {"before": before}

    def cancels(self, arguments: PayeeAddress) -> Cancellation:
        return _waiting_for(arguments.address)


def _assessment(checks: list[Check], payee: Payee | None = None, *warnings: Message) -> Assessment:
    scams = [_WARNINGS[check.code]() for check in checks if not check.passed and check.code in _WARNINGS]
    return Assessment(
        checks=[*checks, Check("payee_change", False, _ALWAYS(), Decision.NEEDS_APPROVAL)],
        lines=[Line()],
        seen=frozenset({listing_mark(payee.address, payee)} if payee else ()),
        warnings=[*scams, *warnings],
    )


def _name_is_free(name: str, directory: Directory) -> Check:
    """The chat finds a payee by name, and a namesake would be a change of address that nobody is warned of."""
    return Check("name_taken", all(fold(one.name) != fold(name) for one in directory.listed.values()), _NAME_TAKEN())


def _address_checks(action: Action, address: str, directory: Directory) -> Iterator[Check]:
    yield Check("address_taken", address not in directory.listed, _ADDRESS_TAKEN())
    yield findings.scam_check("look_alike", is_raised=directory.imitated_by(address) is not None)
    yield findings.scam_check("recent_buyer", is_raised=bool(recent_buyers(action.connection, [address])))


def _waiting_for(address: str) -> Cancellation:
    paying = Movement.objects.filter(payee=mailbox(address)).values("action")
    changing = Q(tool__in=[UpdatePayee.name, RemovePayee.name], arguments__address=address)
    return Cancellation(Q(pk__in=paying) | changing, code="payee_changed", notice=_ADDRESS_GONE(), news=_WAS_CANCELLED)
