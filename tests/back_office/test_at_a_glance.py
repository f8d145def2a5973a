"""What an approver must be able to read off a card, and what a form tells whoever fills it in."""

import re

from tests.back_office.payouts import COURIER, DESIGNER, item, page, pay, with_payees


def subjects(html):
    return [name for line in re.findall(r'card-subjects">(.*)', html) for name in re.findall(r"<bdi>(.*?)<", line)]


def test_a_card_says_who_and_why_and_marks_a_false_letter(candles):
    shop = with_payees(candles)

    def card(action):
        return page(shop.manager, f"actions/{action['id']}")

    false = COURIER.replace("example", "examp1e")
    batch = card(shop.clerk.propose("create_payout", currency="USD", items=[item(false, "5")], reason="Van broke down"))
    assert subjects(batch) == [false]
    assert re.findall(r"<mark>(.*?)</mark>", batch) == ["1"]
    assert 'class="prose">Van broke down<' in batch

    assert subjects(card(pay(shop.clerk, *(item(DESIGNER, str(n)) for n in range(1, 7))))) == []

    payee = card(shop.clerk.propose("add_payee", name="Van Hire", address="van@hire.example", category="items"))
    assert subjects(payee) == ["Van Hire"]
    assert 'class="prose">items<' in payee, "Someone's own word is not taken for a label."


def test_a_forms_hints_are_in_the_readers_language(souq):
    hints = re.findall(r'_helptext">(.*?)<', page(souq.clerk, "ask/create_payout"))
    assert len(hints) == 7
    assert not re.search("[A-Za-z]", " ".join(hints).replace("PayPal", "").replace("PDF", ""))
