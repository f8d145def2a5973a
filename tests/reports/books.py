"""What the tests of reports share."""

import csv
import io
from collections import Counter
from decimal import Decimal

from tests.paypal_gateway.support import start_sync
from tests.workers import work


def catch_up(clock, **length):
    """One poll brings PayPal's rows, and the next its balances."""
    for jump in (length or {"seconds": 11}, {"seconds": 11}):
        clock.jump(**jump)
        work()


def synced(cast, clock):
    start_sync(cast)
    catch_up(clock)
    return cast


def bank(cast, route, amount, currency="USD", **details):
    made = cast.paypal.post(route, account=cast.paypal.account, amount=amount, currency=currency, **details)
    return made["transaction_id"]


def statement(cast, month="2027-01", **query):
    response = cast.owner.get(f"statement?month={month}" + "".join(f"&{k}={v}" for k, v in query.items()))
    assert response.status_code == 200, response.content
    return response.json()


def section(document, currency="USD"):
    (found,) = (one for one in document["currencies"] if one["currency"] == currency)
    return found


def lines(document, currency="USD"):
    return {line["paypal_code"] or line["type"]: line["amount"] for line in section(document, currency)["lines"]}


def change(document):
    return {
        one["currency"]: Decimal(one["closing"]["available"]) - Decimal(one["opening"]["available"])
        for one in document["currencies"]
    }


def download(person, path):
    response = person.get(f"exports/{path}")
    assert response.status_code == 200, response.content
    return b"".join(response.streaming_content)


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def table(cast, query=""):
    return rows_of(download(cast.owner, f"movements.csv?{query}"))


def net(rows):
    sums = Counter()
    for row in rows:
        sums[row["currency"]] += Decimal(row["net"])
    return dict(sums)
