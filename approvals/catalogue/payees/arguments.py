"""What a change to the payee list is asked for with."""

import re
from typing import Annotated, Self

from django.utils.translation import gettext_lazy as _
from pydantic import AfterValidator, Field, model_validator

from approvals.catalogue.arguments import Address, OneLine, WriteArguments, personal
from approvals.catalogue.payouts.arguments import LONGEST_ADDRESS
from merchants.models import Payee
from merchants.schemas import FieldProblem
from merchants.text import ascii_digits


def _category(text: str) -> str:
    word = "-".join(text.lower().split())
    if not re.fullmatch(r"[\w-]{1,50}", word):
        raise ValueError(_("Write the category as a word, such as contractor or software."))
    return word


def _code(text: str) -> str:
    code = ascii_digits(text.strip())
    if not re.fullmatch(r"[0-9]{4}", code):
        raise ValueError(_("A merchant category code has four digits, as in 4215."))
    return code


Name = Annotated[str, OneLine, AfterValidator(str.strip)]
Category = Annotated[str, AfterValidator(_category), Field(description="One word, such as contractor.")]
Code = Annotated[str, AfterValidator(_code), Field(description="Four digits.")]


class PayeeAddress(WriteArguments):
    address: Address = personal("The payee's email address at PayPal.", max_length=LONGEST_ADDRESS)


class NewPayee(WriteArguments):
    name: Name = personal("What staff call the payee.", max_length=100)
    address: Address = personal("The payee's email address at PayPal.", max_length=LONGEST_ADDRESS)
    category: Category
    merchant_category_code: Code | None = None


class PayeeChange(PayeeAddress):
    name: Name | None = personal("The new name.", max_length=100, default=None)
    new_address: Address | None = personal("The new email address.", max_length=LONGEST_ADDRESS, default=None)
    category: Category | None = None
    merchant_category_code: Code | None = None

    def applied_to(self, payee: Payee) -> dict[str, str]:
        return {
            "name": self.name or payee.name,
            "address": self.new_address or payee.address,
            "category": self.category or payee.category,
            "merchant_category_code": self.merchant_category_code or payee.merchant_category_code,
        }

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not (self.name or self.new_address or self.category or self.merchant_category_code):
            raise FieldProblem("name", str(_("Give a new name, address, category or code.")))
        return self
