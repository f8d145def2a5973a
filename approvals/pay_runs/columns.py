"""What a table's columns mean, from its header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from approvals.pay_runs.amounts import is_currency
from approvals.pay_runs.sheets import Cell, Line
from merchants.text import fold

# The first English and the first Arabic name of each are the template's.
NAMES = {
    "recipient": {
        "en": "Payee, recipient, receiver, beneficiary, pay to, supplier, vendor, employee",
        "ar": "المستفيد, المستلم, المدفوع له, المورد, الموظف",
        "other": "empfänger, bénéficiaire, destinataire, destinatario, beneficiario",
    },
    "address": {
        "en": "email, e-mail, email address, e-mail address, paypal, paypal email, paypal address, paypal account, "
        "payee email, recipient email, receiver email, payee address, recipient address, address",
        "ar": "البريد, البريد الإلكتروني, عنوان البريد الإلكتروني, الإيميل, بريد المستفيد, بريد المستلم, العنوان",
        "other": "e-mail-adresse, courriel, correo",
    },
    "name": {
        "en": "name, full name, payee name, recipient name, supplier name, employee name",
        "ar": "الاسم, اسم المستفيد, اسم المستلم, اسم المورد, اسم الموظف",
        "other": "nom, nombre, nome",
    },
    "amount": {
        "en": "Amount, amount due, payment amount, payout amount, payout, sum, total, value, net, net pay, salary",
        "ar": "المبلغ, القيمة, المبلغ المستحق, الإجمالي, الصافي, الراتب",
        "other": "betrag, montant, importe, importo, bedrag",
    },
    "currency": {
        "en": "Currency, currency code",
        "ar": "العملة, رمز العملة",
        "other": "währung, devise, moneda, valuta",
    },
    "invoice_ref": {
        "en": "Invoice reference, invoice, invoice ref, invoice no, invoice number, invoice id, reference, ref, "
        "reference id, reference number, ref no, inv, inv no",
        "ar": "رقم الفاتورة, الفاتورة, مرجع الفاتورة, المرجع, الرقم المرجعي",
        "other": "rechnung, rechnungsnummer, facture, factura, fattura",
    },
    "purpose": {
        "en": "Purpose, description, note, notes, memo, note to recipient",
        "ar": "الغرض, البيان, الوصف, ملاحظة, ملاحظات",
        "other": "verwendungszweck, motif, concepto, causale",
    },
    "category": {"en": "Category", "ar": "الفئة, التصنيف", "other": "kategorie, catégorie, categoría"},
    "part_payment": {
        "en": "Part payment, partial payment, instalment",
        "ar": "سداد جزئي, دفعة جزئية",
        "other": "teilzahlung",
    },
}
PAYEE_COLUMNS = ("address", "recipient", "name")
_DEEPEST_HEADER = 30
_LONGEST_NAME = 60


def plain(text: str) -> str:
    """Without case, punctuation, spaces or the Arabic article."""
    return "".join(word.removeprefix("ال") for word in re.findall(r"[^\W_]+", fold(text)))


_MEANINGS = {
    plain(name): meaning for meaning, lists in NAMES.items() for names in lists.values() for name in names.split(",")
}


@dataclass(frozen=True)
class Header:
    line: Line
    columns: dict[str, list[int]]  # By meaning. More than one is a problem.
    unit: str  # As in "Amount (EUR)".

    @property
    def unread(self) -> list[str]:
        read = {position for positions in self.columns.values() for position in positions}
        return [cell.text for position, cell in enumerate(self.line.cells) if cell and position not in read]

    def cells_of(self, line: Line) -> dict[str, Cell]:
        found = {meaning: line.cells[at] for meaning, (at, *_) in self.columns.items() if at < len(line.cells)}
        return dict.fromkeys(NAMES, Cell()) | found


def header_of(lines: Sequence[Line]) -> Header | None:
    """The first line that names a payee and an amount."""
    for line in lines[:_DEEPEST_HEADER]:
        columns: dict[str, list[int]] = {}
        unit = ""
        for position, cell in enumerate(line.cells):
            meaning, remark = _meaning(cell.text[:_LONGEST_NAME])
            if meaning:
                columns.setdefault(meaning, []).append(position)
                unit = remark if meaning == "amount" else unit
        if "amount" in columns and not columns.keys().isdisjoint(PAYEE_COLUMNS):
            return Header(line, columns, unit)
    return None


def _meaning(text: str) -> tuple[str | None, str]:
    """And what is said beside the name, in brackets or as a currency."""
    if bracketed := re.fullmatch(r"(.*?)\s*[(\[](.*)[)\]]\W*", text):
        return _MEANINGS.get(plain(bracketed[1])), bracketed[2]
    if (priced := re.fullmatch(r"(.*?)(?: in)?[ _](?:بال)?(\S+)", text)) and is_currency(priced[2]):
        return _MEANINGS.get(plain(priced[1])), priced[2]
    return _MEANINGS.get(plain(text)), ""
