from datetime import UTC, datetime, timedelta

from merchants.money import Money
from policy.signals.anomaly import Asked, UnusualAmount, UnusualHour, UnusualPace, anomalies

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)


def daily(*amounts, at=NOON):
    return [Asked(at - timedelta(days=day), Money(minor, "USD")) for day, minor in enumerate(amounts, start=1)]


def found(history, minor=1000, *, currency="USD", at=NOON, in_last_hour=0):
    return anomalies(Asked(at, Money(minor, currency)), history=history, in_last_hour=in_last_hour, zone=UTC)


def test_it_is_silent_without_enough_history():
    assert found(daily(*[1000] * 9), 10**6, at=NOON.replace(hour=3), in_last_hour=50) == []
    assert found(daily(*[1000] * 19), at=NOON.replace(hour=3)) == []
    assert found(daily(*[1000] * 10), 10**6, currency="EUR") == []


def test_an_amount_is_held_against_the_usual_and_the_large():
    assert found(daily(*[1000] * 10), 4999) == []
    assert found(daily(*[1000] * 9, 90_000), 6500) == [UnusualAmount(6, Money(1000, "USD"))]
    assert found(daily(*[1000] * 7, *[4000] * 3), 6500) == []


def test_a_burst_is_held_against_the_busiest_hour():
    calm = daily(*[1000] * 10)

    assert [found(calm, in_last_hour=count) for count in (3, 4)] == [[], [UnusualPace(5, 1)]]
    assert [found(calm * 3, in_last_hour=count) for count in (5, 6)] == [[], [UnusualPace(7, 3)]]


def test_hours_are_near_across_midnight():
    late = daily(*[1000] * 20, at=NOON.replace(hour=23))

    assert [found(late, at=NOON.replace(hour=hour)) for hour in (1, 2)] == [[], [UnusualHour("02:00")]]
