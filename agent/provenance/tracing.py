"""Where each term of a write came from, when the parser does not read the message as that write."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import Any

from agent import phrases
from agent.dialogue import Dialogue
from agent.models import Step
from agent.offline.records import MODELS, first_currency
from agent.parser import Terms, terms_in
from agent.provenance.spans import is_span
from approvals.balances import balance_of
from approvals.catalogue.arguments import WriteArguments
from approvals.catalogue.terms import Kind, Term, flatten
from merchants.models import Payee
from merchants.money import Money
from merchants.wording import Message, Phrase
from paypal_gateway.connections import active_connection
from paypal_gateway.models import Payment
from paypal_gateway.selectors import mirrored

_MOST_EARLIER_TURNS = 10


def trace(arguments: WriteArguments, dialogue: Dialogue) -> dict[str, Message] | None:
    """None when a term is only in a third party's text, or nowhere."""
    terms = [term for term in flatten(arguments) if term.name != "reason"]
    tracer = _Tracer(terms, dialogue)
    sources = {term.path: tracer.source_of(term) for term in terms}
    found = {path: source() for path, source in sources.items() if source}
    return found if len(found) == len(sources) else None


class _Tracer:
    def __init__(self, terms: list[Term], dialogue: Dialogue) -> None:
        self.dialogue = dialogue
        self.currency = next((term.value for term in terms if term.kind is Kind.CURRENCY), "")
        connection, request = active_connection(), dialogue.turns[0]
        named = (mirrored(MODELS[term.name], connection, term.value) for term in terms if term.name in MODELS)
        self.records = list(filter(None, named))
        earlier = request.conversation.turns.filter(number__lt=request.number).order_by("-number")
        self.earlier_turns = list(earlier[:_MOST_EARLIER_TURNS])
        self.now = [terms_in(turn.message) for turn in dialogue.turns]
        self.before = [terms_in(turn.message) for turn in self.earlier_turns]

    def source_of(self, term: Term) -> Phrase | None:
        match term.kind:
            case Kind.AMOUNT:
                return self._amount(Decimal(term.value))
            case Kind.CURRENCY:
                return self._currency()
            case Kind.ID:
                is_the_shops = any(row.paypal_id == term.value for row in self.records)
                return self._typed(term.value) or (phrases.FROM_THE_RECORDS if is_the_shops else None)
            case Kind.ADDRESS:
                typed = self._typed(term.value, among="addresses")
                return typed or (phrases.LISTED if Payee.objects.filter(address__iexact=term.value).exists() else None)
            case Kind.REFERENCE:
                return self._typed(term.value)
            case Kind.PROSE:
                is_theirs = is_span(term.value, self._customer_text)
                return self._typed(term.value) or (None if is_theirs else phrases.WRITTEN_BY_MODEL)
        return phrases.CHOSEN_BY_MODEL

    def _typed(self, text: str, *, among: str = "") -> Phrase | None:
        def holds(said: Terms) -> bool:
            return text.casefold() in map(str.casefold, getattr(said, among)) if among else is_span(text, said.own_text)

        if any(map(holds, self.now)):
            return phrases.TYPED
        return phrases.EARLIER if any(map(holds, self.before)) else None

    def _amount(self, value: Decimal) -> Phrase | None:
        mentioned = [amount for said in self.now for amount in said.amounts]
        if any(one.value == value for one in mentioned) and not self._is_said(value, self.now):
            return None  # They said it in another currency, and a coincidence must not lend it this one.
        if self._is_said(value, self.now):
            if len(set(mentioned)) > 1:
                return phrases.ONE_OF_SEVERAL
            return phrases.IN_WORDS if mentioned[0].in_words else phrases.TYPED
        if any(value in said.numbers for said in self.now):
            return phrases.A_NUMBER
        if self._is_said(value, self.before):
            return phrases.EARLIER
        if (value, self.currency) in {(money.decimal, money.currency) for money in self._worked_out()}:
            return phrases.COMPUTED
        return phrases.FROM_THE_RECORDS if (value, self.currency) in set(self._recorded()) else None

    def _is_said(self, value: Decimal, messages: list[Terms]) -> bool:
        amounts = (amount for said in messages for amount in said.amounts)
        return any(one.value == value and not one.foreign and one.currency in {None, self.currency} for one in amounts)

    def _worked_out(self) -> Iterator[Money]:
        """What is left of the payment, and the shares of it that the operator named."""
        shares = [amount.share for said in (*self.now, *self.before) for amount in said.amounts if amount.share]
        for payment in (row for row in self.records if isinstance(row, Payment)):
            yield balance_of(payment).left
            yield from (Money(int(payment.amount_minor * share), payment.currency) for share in shares)

    def _recorded(self) -> Iterator[tuple[Decimal, str]]:
        yield from ((money.decimal, money.currency) for money in self._amounts_of_records())
        for step in Step.objects.filter(turn__in=[*self.dialogue.turns, *self.earlier_turns], result__isnull=False):
            yield from _amounts_in(step.result)

    def _amounts_of_records(self) -> list[Money]:
        return [money for row in self.records if (money := getattr(row, "amount", None))]

    def _currency(self) -> Phrase | None:
        for messages, source in ((self.now, phrases.TYPED), (self.before, phrases.EARLIER)):
            if any(amount.currency == self.currency for said in messages for amount in said.amounts):
                return source
        if any(money.currency == self.currency for money in self._amounts_of_records()):
            return phrases.OF_THE_PAYMENT
        return phrases.OF_THE_POLICY if self.currency == first_currency() else None

    @cached_property
    def _customer_text(self) -> str:
        return Dialogue((*self.earlier_turns, *self.dialogue.turns)).customer_text


def _amounts_in(value: Any) -> Iterator[tuple[Decimal, str]]:
    if isinstance(value, dict):
        if value.get("amount") and value.get("currency"):
            yield Decimal(value["amount"]), value["currency"]
        value = [inner for name, inner in value.items() if name != "third_party"]
    if isinstance(value, list):
        for inner in value:
            yield from _amounts_in(inner)
