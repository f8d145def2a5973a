import re

from tests.back_office.payouts import page
from tests.reports.books import synced
from tests.workers import work


def board(html, name):
    (section,) = re.findall(rf'<section[^>]* aria-labelledby="{name}">(.*?)</section>', html, re.DOTALL)
    return " ".join(re.sub("<[^>]+>|[\u2066-\u2069]", " ", section).split())


def test_the_overview_counts_each_currency_by_itself_and_a_clerk_sees_no_colleague(candles, clock):
    empty = page(candles.owner, "overview")
    assert "No refunds or payouts" in board(empty, "outflow")
    assert "$0.00 of $200.00" in board(empty, "limits")

    dollars, yen, disputed = (
        candles.sale("900.00"),
        candles.sale("9000", "JPY"),
        candles.sale("33.00", payer_name="Omar"),
    )
    candles.clerk.refund(dollars, "20.00")
    candles.clerk.refund(dollars, "5000.00")
    waiting = [candles.manager.refund(dollars, "190.00"), candles.manager.refund(yen, "700", "JPY")]
    work()
    clock.jump(hours=2)
    for action in waiting:
        candles.owner.does("approve", action)
    work()
    candles.paypal.refund_in_dashboard(dollars, "7.00")
    candles.paypal.dispute(disputed)
    synced(candles, clock)

    seen = page(candles.owner, "overview")
    clerk, manager = candles.clerk.member.name, candles.manager.member.name
    for day in ("12 January ¥700 ¥0", "12 January $210.00 $7.00", "12 January Over the limit $210.00"):
        assert day in board(seen, "outflow")
    assert "$210.00 of $200.00" in board(seen, "limits")
    assert board(seen, "verdicts") == "Verdicts Allowed at once 1 Needed approval 2 Denied 1"
    assert "2 hours. Under 5 minutes 0 5 minutes to an hour 0 1 to 4 hours 2" in board(seen, "waits")
    assert board(seen, "refunds").endswith(
        f"JPY {manager} ¥700 1 refund USD {manager} $190.00 1 refund {clerk} $20.00 1 refund"
    )
    assert "Answer by Mon 1 Feb 14:00 $33.00 Omar" in board(seen, "disputes")
    assert " style=" not in seen

    own = page(candles.clerk, "overview")
    assert board(own, "refunds") == f"Refunds by person {clerk} $20.00 1 refund"
    assert board(own, "verdicts") == "Verdicts Allowed at once 1 Needed approval 0 Denied 1"

    clock.jump(days=30)
    assert "Nothing was asked for" in board(page(candles.owner, "overview"), "verdicts")
