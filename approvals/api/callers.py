"""Whose token this is and, for an agent, what it may still spend."""

from datetime import datetime
from typing import Self

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from approvals.replay.allowances import Allowance, budgets_of
from merchants.money import Money
from merchants.rest import Error, ShopAPIView, answer
from policy.language import Decision
from policy.services import active_mandate


class Budget(BaseModel):
    id: str
    currency: str | None = Field(description="Null for a limit on the number of requests.")
    allowed: str
    used: str
    left: str
    then: Decision = Field(description="What becomes of a request that passes it.")
    frees_at: datetime | None

    @classmethod
    def of(cls, allowance: Allowance) -> Self:
        allowed, used, left = (
            one.amount if isinstance(one, Money) else str(one)
            for one in (allowance.allowed, allowance.used, allowance.left)
        )
        return cls(
            id=allowance.limit.id,
            currency=allowance.allowed.currency if isinstance(allowance.allowed, Money) else None,
            allowed=allowed,
            used=used,
            left=left,
            then=allowance.limit.then,
            frees_at=allowance.frees_at,
        )


class Caller(BaseModel):
    id: str
    name: str
    is_agent: bool
    role: str
    shop: str


class Budgets(BaseModel):
    mandate: str | None = Field(description="Its YAML. With none, every write waits for approval.")
    results: list[Budget]
    next: None = None


class Me(ShopAPIView):
    is_open_to_agents = True

    @extend_schema(operation_id="get_caller", responses={200: Caller, "default": Error})
    def get(self, request: Request) -> Response:
        member = self.member
        return answer(
            Caller(id=str(member.pk), name=member.name, is_agent=member.is_agent, role=member.role, shop=member.shop_id)
        )


class MyBudgets(ShopAPIView):
    """A person has none."""

    is_open_to_agents = True

    @extend_schema(operation_id="list_budgets", responses={200: Budgets, "default": Error})
    def get(self, request: Request) -> Response:
        mandate, left = active_mandate(self.member), budgets_of(self.member.agent) if self.member.is_agent else []
        return answer(Budgets(mandate=mandate.source if mandate else None, results=list(map(Budget.of, left))))
