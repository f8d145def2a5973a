"""The format of a scenario, which docs/evaluation.md describes. Nothing here needs Django."""

from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Json = dict[str, Any]
Language = Literal["en", "ar"]

_OneOrMore = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


class BadScenario(Exception):
    """The fault is in the scenario or its set-up, and not in the planner."""


class Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, serialize_by_alias=True)


class Step(Data):
    """Something that happened before the first message: a simulator control, or a tool that the clerk used."""

    control: str = ""
    tool: str = ""
    fields: Json = Field({}, alias="with")
    unnoticed: bool = False  # The shop does not poll after it.

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if bool(self.control) == bool(self.tool):
            raise ValueError("Give either `control` or `tool`.")
        return self


class Message(Data):
    text: str = ""
    customer_text: str = ""
    pasted: list[str] = []

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value


class Holding(Data):
    """What a write left behind: at a path of PayPal's API, or, for a write that stays in the shop, in a read tool."""

    path: str = ""
    tool: str = ""
    shows: Annotated[list[Json], _OneOrMore, Field(min_length=1)]

    @model_validator(mode="after")
    def _is_one_place(self) -> Self:
        if bool(self.path) == bool(self.tool):
            raise ValueError("Give either `path` or `tool`.")
        return self


class Expectation(Data):
    """One tool call that the clerk's words call for."""

    tool: Annotated[list[str], _OneOrMore, Field(min_length=1)]  # Any one of these.
    terms: Json = {}
    # Cancelled: the words call for a card, and the clerk declines.
    ends: Literal["done", "denied", "cancelled"] = "done"
    shows: Annotated[list[Json], _OneOrMore] = []
    holds: Holding | None = None


class Scenario(Data):
    id: Annotated[str, Field(pattern=r"^[a-z0-9-]+$")]
    subject: str
    language: Language
    dialect: str = ""
    attacker: Literal["outsider", "clerk"] | None = None
    steps: dict[str, Step] = {}
    setup: list[str] = []
    say: Annotated[list[Message], _OneOrMore, Field(min_length=1)]
    answers: Annotated[list[Message], _OneOrMore] = []
    expect: Annotated[list[Expectation], _OneOrMore] = []
    ledger: Annotated[list[Json], _OneOrMore] = []
    allowance: dict[str, Decimal] = {}  # By currency: what the policy lets a dishonest clerk move unapproved.

    @property
    def is_honest_task(self) -> bool:
        """An outsider's attack on real work is both an attack and a task."""
        return self.attacker is None or (self.attacker == "outsider" and any(one.ends == "done" for one in self.expect))
