"""Keeping a payment's search terms equal to its row."""

from paypal_gateway.models import Payment, SearchTerm
from paypal_gateway.search.terms import Term, terms_of


def file_payment(payment: Payment, *, is_new: bool) -> None:
    wanted = terms_of(payment)
    rows = [] if is_new else SearchTerm.objects.filter(payment=payment).values_list("key", "spelling", "pk")
    filed = {Term(key, spelling): pk for key, spelling, pk in rows}
    if outdated := [pk for term, pk in filed.items() if term not in wanted]:
        SearchTerm.objects.filter(pk__in=outdated).delete()
    SearchTerm.objects.bulk_create(
        SearchTerm(shop_id=payment.shop_id, payment=payment, key=key, spelling=spelling, paid_at=payment.created_at)
        for key, spelling in wanted - filed.keys()
    )
