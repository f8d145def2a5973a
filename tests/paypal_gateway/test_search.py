import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from merchants.money import Money
from merchants.tenancy import in_shop
from paypal_gateway.connections import connect
from paypal_gateway.mirror import upsert
from paypal_gateway.models import Environment, Payment
from paypal_gateway.search import find_in_text, find_payments
from tests.factories import SETUP, ShopFactory


class Till:
    """A shop's mirror, filled directly. Today is Tuesday 12 January 2027."""

    def __init__(self, shop):
        self.connection = connect(
            shop=shop, environment=Environment.SIMULATOR, client_id=shop.pk, secret="unused", actor=SETUP, sync=False
        )

    def add(self, capture_id, name="", amount="10.00 USD", ago=timedelta(days=100), **details):
        now = timezone.now()
        state = {"status": "COMPLETED", "amount": Money.from_text(amount), "created_at": now - ago, "read_at": now}
        upsert(Payment, self.connection, capture_id, payer_name=name, **state, **details)

    def find(self, query):
        return [payment.paypal_id for payment in find_payments(self.connection, query)]

    def read(self, text):
        return [payment.paypal_id for payment in find_in_text(self.connection, text)]


@pytest.fixture
def empty(db, clock):
    shop = ShopFactory()
    with in_shop(shop):
        yield Till(shop)


@pytest.fixture
def till(empty):
    empty.add(
        "LAYLA",
        "Layla Haddad",
        "45.00 USD",
        timedelta(days=7),
        payer_email="Layla.H@example.com",
        payer_phone="966501234567",
        invoice_id="WC-1042",
        order_id="5O190127TN364715T",
    )
    empty.add("LEILA", "ليلى الحربي", "1250.50 USD", timedelta(days=1), payer_phone="1005550123", custom_id="2077")
    empty.add("2GG279541U471931P", "Will Price", "45.00 EUR", timedelta(hours=1), invoice_id="INV-2026-0311")
    empty.add("ALI", "علي عبد الله", "1042.00 USD", timedelta(days=4))
    empty.add("JUNE", "June O'Brien", "7.00 USD", timedelta(days=40))
    return empty


WILL = "2GG279541U471931P"
QUERIES = {
    "LAYLA": "haddad | Layla Haddad | haddad, layla | حداد | layla.h@EXAMPLE.com | 0501234567 | +966 50 123 4567"
    "| ٠٥٠١٢٣٤٥٦٧ | 00966-50-123-4567 | #1042 | WC-1042 | wc1042 | wc 1042 | 5O190127TN364715T | $45 | ٤٥ دولار"
    "| 45.00 usd | ب٤٥ دولار | Layla Tuesday | last Tuesday | Layla's payment from last Tuesday | ليلى يوم التلات"
    "| دفعة لليلى الثلوث | الثلاثاء الماضي | 2027-01-05 | Jan 5 | 5th of January | ٥ يناير | 5 كانون الثاني | 5/1/2027"
    "| 1042 $45 | 1042 45 | 7 days ago | order number 1042 for Layla",
    "LEILA": "الحربي | حربي | للحربي | Al-Harbi | alharbi | Leila al Harbi | yesterday | امبارح | بالأمس | monday"
    "| يوم الإثنين | +20 100 555 0123 | 01005550123 | 2077 | WC-2077 | $1,250.50 | ١٢٥٠٫٥٠ | 1250,5 | ۲۰۷۷",
    WILL: "2gg279541u471931p | will | today | النهارده | €45 | 45 يورو | 311 | INV-2026-0311",
    "ALI": "علي | على | دفعة علي | Ali | عبدالله | Abdullah | abd allah | friday | الجمعة | $1042",
    "JUNE": "june | obrien | O’Brien's | december | 3 Dec",
    "LAYLA LEILA": "Layla | the payment of layla | laylas order",
    "LEILA LAYLA": "ليلى | Leila | وليلى",
    "LAYLA ALI": "1042",
    f"{WILL} LAYLA": "45 | 45.00 | tuesday",
    "": "Layla Friday | Layla Price | ٤٥ ريال | INV-1042 | 104 | 0551234567 | layla@example.com | the payment | "
    "| %_ | \0\ud800 | 31/31/2027 | وليد",
}


@pytest.fixture(params=["rare words", "common words"])
def either_way(request, monkeypatch):
    if request.param == "common words":
        monkeypatch.setattr("paypal_gateway.search.finding.FEW", 0)


def test_a_query_finds_the_payments_that_fit_every_word_best_first(till, either_way):
    wanted = {query.strip(): ids.split() for ids, queries in QUERIES.items() for query in queries.split("|")}
    assert {query: till.find(query) for query in wanted} == wanted


# Each line is one person. The first spelling is filed, and the others are typed.
PEOPLE = """
أحمد احمد Ahmed Ahmad
Hamad حمد
محمد Mohammed Muhammad Mohamed مُحَمَّد
Mahmud محمود Mahmoud
فاطمة فاطمه Fatima Fatma
Sarah سارة ساره Sara
خالد Khaled Khalid
Kholoud خلود
John جون Jon
Jane جين
Omar عمر
أمير Amir
عبد_الرحمن عبدالرحمن Abdulrahman Abdel_Rahman Abdur-Rahman Abd_al-Rahman
Abdul_Aziz عبد_العزيز Abdelaziz
نور_الدين نورالدين Noureddine Nour_El_Din
Abu_Bakr أبو_بكر ابوبكر Abubakr
زينب Zainab Zeinab Zaynab
Shaimaa شيماء Shayma
جمال Jamal Gamal
Jamila جميلة Jameela
Robert روبرت
سميث Smith
Jennifer جينيفر
Ismail إسماعيل
القحطاني Qahtani Al-Qahtani Alkahtani
Hisham هشام
Hashem هاشم
Rasha رشا
رشيد Rasheed
Mark مارك
Marco ماركو
José jose
Sam سام
El_Sayed السيد
بسام Bassam
"""


def test_a_name_is_found_in_any_spelling_and_finds_nobody_else(empty):
    people = [[name.replace("_", " ") for name in line.split()] for line in PEOPLE.strip().splitlines()]
    for number, spellings in enumerate(people):
        empty.add(f"P{number}", spellings[0])
    wanted = {name: [f"P{number}"] for number, spellings in enumerate(people) for name in spellings}
    assert {name: empty.find(name) for name in wanted} == wanted


MESSAGES = {
    "Hi, my order #1042 came broken. I will wait 7 days for a good price.": ["LAYLA"],
    "Write to layla.h@example.com.": ["LAYLA"],
    "السلام عليكم، الطلب وصل مكسور، رقمي ٠٥٠ ١٢٣ ٤٥٦٧ وشكرا": ["LAYLA"],
    "طلبي 2077 ما وصل": ["LEILA"],
    "This is Leila Al Harbi and the jars are broken": ["LEILA"],
    "انا ليلى حداد ودفعت امبارح": ["LAYLA"],
    "I paid $45 and nothing came.\nThanks,\nLayla": ["LAYLA", "LEILA"],
    "Transaction 2GG279541U471931P, please": [WILL],
    "Regards, Will Price": [WILL],
    "I will pay the price of $45 on Tuesday or in June, I will": [],
    "السلام عليكم، دفعت على الموقع امبارح ٤٥ دولار والله": [],
    "Call me on +1 212 555 2077 about the 311 candles": [],
    "": [],
}


def test_a_customers_message_is_searched_by_what_identifies_them(till):
    assert {text: till.read(text) for text in MESSAGES} == MESSAGES


@pytest.mark.parametrize("noise", ["the jar broke ", "a", "1", "1 ", "a-", "ا", "#1 a@b.c $5 monday ", "9.", "(+"])
def test_the_longest_message_is_read_to_its_end(till, noise):
    assert till.read((noise * 8000)[:7980] + " . order WC-1042") == ["LAYLA"]


def test_at_most_twenty_are_found_the_best_and_then_the_newest(empty, either_way):
    for days in range(25):
        empty.add(f"P{days}", "Sara Nasser", ago=timedelta(days=days))
    for days in range(100, 125):
        empty.add(f"P{days}", "Sarah Nasser", "12.00 USD" if days > 121 else "10.00 USD", timedelta(days=days))
    newest, spelled_so = ([f"P{days}" for days in range(first, first + 25)] for first in (0, 100))

    assert empty.find("sara") == empty.find("nasser $10") == newest[:20]
    assert empty.find("sarah") == empty.find("sarah nasser") == empty.find("sarah $10") == spelled_so[:20]
    assert empty.find("sarah nasser $12") == empty.find("sara $12") == spelled_so[22:]
    for days in range(100, 119):
        empty.add(f"P{days}", "Huda Nasser", ago=timedelta(days=days))
    assert empty.find("sarah $10") == spelled_so[19:22] + newest[:17]


def test_a_day_is_the_shops_own(empty):
    empty.add("LATE", ago=timedelta(hours=13))  # 23:00 yesterday in New York, and 07:00 today in Riyadh.
    assert (empty.find("yesterday"), empty.find("today")) == (["LATE"], [])
    with timezone.override("Asia/Riyadh"):
        assert (empty.find("yesterday"), empty.find("today")) == ([], ["LATE"])


def test_the_index_follows_the_mirror(empty):
    empty.add("P1", "Sara Nasser")
    empty.add("P1", "Sara Mansour", invoice_id="77")
    assert (empty.find("nasser"), empty.find("mansour 77")) == ([], ["P1"])


def test_neither_filing_nor_finding_reads_through_a_shops_terms(till, either_way):
    with CaptureQueriesContext(connection) as queries:
        till.add("LAYLA", "Layla Mansour")
        assert till.find("Leila WC-1042 $10") == till.read("Order #1042, Layla Mansour") == ["LAYLA"]
    reads = [query["sql"] for query in queries if re.match(r"(?s)\s*(SELECT|WITH) .*searchterm", query["sql"])]
    assert len(reads) >= 5
    # PostgreSQL plans by statistics, and rightly scans so small a table. SQLite plans the same at any size.
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            steps = [step for sql in reads for *_, step in cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()]
        of_tables = [step for step in steps if not re.fullmatch(r"SCAN (wanted|filed|subquery|.*CONSTANT ROWS?)", step)]
        assert not [step for step in of_tables if step.startswith("SCAN") or "term (shop_id=?)" in step]


def test_another_shop_or_connection_finds_nothing(till):
    other = ShopFactory()
    with in_shop(other):
        assert Till(other).find("Layla") == []
    assert Till(till.connection.shop).find("Layla") == []


def test_the_tool_lists_payments_and_keeps_the_query_out_of_the_chain(candles):
    capture_id = candles.sale(payer_name="Layla Haddad")
    answer = candles.clerk.post("tools/find_payments", {"query": "ليلى"}).json()
    assert [found["capture_id"] for found in answer["results"]] == [capture_id]
    assert "hint" not in answer
    assert "ليلى" not in candles.owner.get("audit/export.jsonl").getvalue().decode()


def test_an_empty_answer_says_how_fresh_the_data_is_and_that_a_buyers_id_differs(candles):
    answer = candles.clerk.post("tools/find_payments", {"query": "8MC585209K746392H"}).json()
    assert (answer["results"], answer["as_of"]) == ([], None)
    assert "has not been read yet" in answer["hint"]
    assert "buyer's receipt differs" in answer["hint"]
