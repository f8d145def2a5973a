"""Good inputs to start from: the other tests' corpora, the presets, and replies and events that were recorded."""

import io
import json
import re
import zipfile
from datetime import date
from pathlib import Path

from audit.format import GENESIS, KEY_CHANGED, RESTORED, canonical, public_key_of, sha256, sign
from policy import compiler
from tests.back_office.test_pay_run_files import workbook
from tests.llm import test_reading as replies
from tests.parser import corpus
from tests.paypal_gateway.test_search import MESSAGES, QUERIES
from tests.shared import shared_path

_POLICY_DATA = Path(__file__).parents[1] / "policy"
_PART = re.compile(r"\n==> ([\w\[\]./]+)\n")


def _column(name, position, separator="\t"):
    lines = (_POLICY_DATA / name).read_text(encoding="utf-8").splitlines()[2:]
    return [line.split(separator)[position] for line in lines if separator in line and not line.startswith("#")]


def chats():
    return [" >> ".join(case.messages) for case in corpus.load() if any(case.messages)]


def policies():
    return [path.read_text(encoding="utf-8") for path in sorted(Path(compiler.__file__).parent.glob("*/*.yaml"))]


def policy_sentences():
    names = ("corpus", "everyday", "exceptions")
    return [sentence for name in names for sentence in _column(f"sentences_data/{name}.txt", 0, " | ")]


def mandate_sentences():
    return [
        "Packaging up to $90 a week, ask me above $40, and no subscriptions or gift cards",
        "No gift cards or crypto. Ask me about anything over $40. A monthly budget of $300 for postage.",
        "Candle wax up to $30 each, at most 3 purchases a day, only on weekdays between 9:00 and 17:00",
        "Refunds up to $20 are fine, anything more needs a manager",
        "التغليف حتى ٩٠ دولارًا في الأسبوع، واسألني فوق ٤٠ دولارًا، ولا اشتراكات أو بطاقات هدايا",
        "عطور لحد تسعين دولار بالأسبوع، استأذني فيما يزيد عن أربعين دولار، بدون اشتراكات",
    ]


def model_texts():
    return [*replies.MARKED, *replies.BARE, *replies.SEVERAL, *replies.ONLY_A_QUESTION, *replies.DISCARDED]


def model_bodies():
    lines = shared_path("local-model/replies.jsonl").read_text(encoding="utf-8").splitlines()
    output = [
        {"type": "reasoning", "id": "rs_1", "encrypted_content": "gAAA"},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": replies.TAGGED}]},
        {"type": "function_call", "name": "create_refund", "arguments": '{"items": [{"quantity": 2}]}'},
    ]
    recorded = [json.dumps(json.loads(line)["reply"]) for line in lines]
    return recorded + [json.dumps({"status": "completed", "output": output})] * (len(recorded) // 2)


def csv_files():
    return [
        'Payee,Amount,Invoice\r\na@example.com,"1,250.50",0042\r\nb@example.com,7,\r\n,1257.5,',
        "Löhne;;\r\n;;\r\nEmpfänger;Betrag;Rechnung\r\nCafé Müller;1.250,5 €;0042\r\n\r\nb@example.com;7,- €;\r\n",
        "رقم الفاتورة؛المبلغ؛اسم المستفيد\n0042؛١٬٢٥٠٫٥٠ دولار؛شركه الامل\n؛7؛b@example.com\n؛1257.50؛المجموع",
        'sep=!\nE-mail!AMOUNT (USD)!Invoice #\nA@Example.com!$1250.50!="0042"\nBo <b@example.com>! 7.00 USD',
        "Email\tAmount\tCurrency\tPurpose\tPart payment\na@example.com\t1'250.50\tUSD\tWax\tyes\nTotal:\t1250.5",
    ]


def workbooks():
    """As one text, in which each part follows its name."""
    rows = [["Payee", "Amount", "Invoice"], ["a@example.com", 1250.5, 42], ["Café Müller", 7, date(2027, 1, 5)]]
    content = workbook(*rows, ["Total", "=SUM(B2:B3)"], formats={"B2": "[$€-407] #,##0.00;-0", "C2": '"INV-"0000'})
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = [name for name in archive.namelist() if "theme" not in name and "docProps" not in name]
        return ["".join(f"\n==> {name}\n{archive.read(name).decode()}" for name in names)]


def packed(text):
    saved, parts = io.BytesIO(), _PART.split(text)
    with zipfile.ZipFile(saved, "w") as archive:
        for name, part in dict(zip(parts[1::2], parts[2::2], strict=True)).items():
            archive.writestr(name, part.encode(errors="surrogatepass"))
    return saved.getvalue()


def events():
    return [path.read_text(encoding="utf-8") for path in sorted(shared_path("paypal/events").glob("*.json"))]


def signature_headers():
    headers = {
        "paypal-auth-algo": "SHA256withRSA",
        "paypal-transmission-id": "69cd13f0-d67a-11e5-baa3-778b53f4ae55",
        "paypal-transmission-sig": "c2lnbmF0dXJl==",
        "paypal-transmission-time": "2027-01-12T17:00:00Z",
    }
    origins = ("https://api.sandbox.paypal.com", "http://127.0.0.1:1", "http://[::1]:1")
    return [json.dumps(headers | {"paypal-cert-url": f"{one}/v1/notifications/certs/CERT-1"}) for one in origins]


def _log():
    """Entries of each type that the verifier reads, and checkpoints from before and after the change of key."""
    old, new, at = b"1" * 32, b"2" * 32, "2027-01-12T17:00:00.000Z"
    lines = []

    def head(key, **more):
        fields = {"shop": "s", "size": len(lines), "head": sha256(lines[-1]), "at": at}
        return sign(fields | {"public_key": public_key_of(key).hex(), **more}, key=key)

    def add(kind, data):
        prev = sha256(lines[-1]) if lines else GENESIS
        lines.append(
            canonical({"shop": "s", "seq": len(lines) + 1, "prev": prev, "at": at, "type": kind, "data": data})
        )

    add("action.proposed", {"amount": "5.00"})
    kept = canonical({"checkpoint": head(old)})
    add(RESTORED, {"backup_at": at})
    add(KEY_CHANGED, head(old, next_key=public_key_of(new).hex()))
    add("action.approved", {})
    return [line.decode() for line in (*lines, canonical({"checkpoint": head(new)}))], kept.decode()


LOG_LINES, KEPT = _log()


def checkpoints():
    mail = "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: message/rfc822\n\n"
    return [KEPT, LOG_LINES[-1], f"{mail}Content-Transfer-Encoding: quoted-printable\n\n{KEPT}\n--b--\n"]


def instructing_texts():
    return _column("scanner_data/attempts.tsv", 2) + _column("scanner_data/honest.tsv", -1)


def carts():
    columns = (_column("cart_data/development.tsv", position) for position in (2, 3))
    return [f"{instruction} ;; {cart}" for instruction, cart in zip(*columns, strict=True)]


def searches():
    return [
        *MESSAGES,
        *(query.strip() for queries in QUERIES.values() for query in queries.split("|") if query.strip()),
    ]
