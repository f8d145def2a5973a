"""The payee list as payouts need it: who is behind an address, and whose address it imitates."""

from collections.abc import Iterable
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from approvals.catalogue.payouts.spelling import shape
from merchants.models import FormerAddress, Payee
from merchants.text import fold, mailbox

# So many firms have these that sharing one says nothing.
_COMMON_NAMES = frozenset(
    {"accounts", "admin", "billing", "contact", "finance", "hello", "info", "invoices", "mail", "office", "pay"}
    | {"payments", "paypal", "sales", "shop", "support"}
)
_SHORT_NAME = 5  # Up to this length, two slips make another name altogether.


class Directory:
    """Read in two queries, however many addresses are then asked about."""

    def __init__(self) -> None:
        self.listed = {payee.address: payee for payee in Payee.objects.order_by("pk")}
        former = list(FormerAddress.objects.order_by("pk"))
        self.former = {mailbox(one.address) for one in former if one.address not in self.listed}
        owned: dict[int | str, list[str]] = {}
        for one in former:
            owned.setdefault(one.payee_id or fold(one.name), []).append(mailbox(one.address))
        for address, payee in self.listed.items():
            owned.setdefault(payee.pk, []).append(mailbox(address))
        self._earlier: dict[str, str] = {}
        for first, *later in owned.values():
            for box in later:
                if (theirs := self.identity(box)) != (oldest := self.identity(first)):
                    self._earlier[theirs] = oldest

    def identity(self, address: str) -> str:
        """The same for every address that one payee has or had: their first mailbox."""
        box = mailbox(address)
        while box in self._earlier:
            box = self._earlier[box]
        return box

    def mailboxes(self, addresses: Iterable[str]) -> set[str]:
        """All that these addresses' payees were ever paid at."""
        identities = set(map(self.identity, addresses))
        return identities | {box for box in self._earlier if self.identity(box) in identities}

    def imitated_by(self, address: str) -> Payee | None:
        """The listed payee whose address this unlisted one could be taken for."""
        if address in self.listed:
            return None
        name = address.partition("@")[0]
        slips = 1 if len(name) <= _SHORT_NAME else 2
        if near := process.extractOne(shape(address), self._shapes, scorer=OSA.distance, score_cutoff=slips):
            return self.listed[near[2]]
        return self._by_name.get(_name_in(address))

    @cached_property
    def _shapes(self) -> dict[str, str]:
        return {address: shape(address) for address in self.listed}

    @cached_property
    def _by_name(self) -> dict[str, Payee]:
        common = {_name_in(f"{name}@") for name in _COMMON_NAMES}
        return {name: payee for address, payee in self.listed.items() if (name := _name_in(address)) not in common}


def _name_in(address: str) -> str:
    return shape(address).partition("@")[0]
