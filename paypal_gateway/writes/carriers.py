"""Naming a carrier to PayPal."""

from paypal_gateway.client import Json

# Codes that the disputes and tracking APIs share. Their lists differ, and both take any other carrier by its name.
_SPELLINGS = {
    "ARAMEX": ("أرامكس", "ارامكس"),
    "DHL": ("دي إتش إل", "دي اتش ال"),
    "DPD": (),
    "FEDEX": ("Federal Express", "فيديكس", "فيدكس"),
    "ROYAL_MAIL": (),
    "SMSA_EXPRESS": ("SMSA", "سمسا"),
    "TNT": (),
    "UPS": ("يو بي إس", "يو بي اس"),
    "USPS": (),
}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name)).casefold()


_CODES = {_letters(name): code for code, names in _SPELLINGS.items() for name in (code, *names)}


def carrier_fields(field: str, name: str) -> Json:
    code = _CODES.get(_letters(name))
    return {field: code} if code else {field: "OTHER", "carrier_name_other": name}


def carrier_name(code_or_name: str) -> str:
    """For people. `carrier_fields` reads it back as the same carrier."""
    return "" if code_or_name == "OTHER" else code_or_name.replace("_", " ")
