from merchants.models import Notification
from merchants.notifications import notify
from paypal_gateway.phrases import status_in_words
from tests.pages.visitor import Visitor


def test_a_long_list_is_counted_only_a_little_ahead_and_every_page_is_reached(candles, monkeypatch):
    monkeypatch.setattr("merchants.paging.COUNTED_AHEAD", 2)
    monkeypatch.setattr("merchants.views.own.PAGE_SIZE", 2)
    with candles.scope():
        Notification.objects.all().delete()
        for _ in range(7):
            notify(members=[candles.clerk.member], message=status_in_words("COMPLETED"), path="/")
    clerk = Visitor(candles.clerk)
    first, last = "Page 1 Older", "Newer Page 4 of 4"
    pagers = {"1": first, "2": "Newer Page 2 Older", "3": "Newer Page 3 of 4 Older", "4": last, "999999999": last}
    pagers |= dict.fromkeys(("", "0", "-1", "x", "9" * 5000), first)

    assert {page: clerk.opens("notifications", {"page": page}).one(class_="pager").text for page in pagers} == pagers
