"""The tools that are routes of the API and not in the shop's catalogue. None of them decides on an action."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from agent.api_client import STATES, Api, Document, Refused, next_query
from agent.mcp import schemas
from agent.mcp.results import with_next_step


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")


class OneAction(Arguments):
    action_id: UUID = Field(description="The action's id.")


class Cancellation(OneAction):
    reason: str | None = Field(None, description="Why. It stays inside the shop.")


class Paged(Arguments):
    cursor: str | None = Field(None, description="As an earlier answer gave it.")


class Listing(Paged):
    state: Annotated[str, Field(json_schema_extra={"enum": [*STATES]})] | None = None


class Trial(Arguments):
    tool: str = Field(description="The name of a tool that takes a request_key.")
    arguments: dict[str, Any] = Field(description="That tool's arguments, without request_key.")


Given = TypeVar("Given", bound=Arguments)


@dataclass(frozen=True)
class OwnTool(Generic[Given]):
    description: str
    arguments: type[Given]
    run: Callable[[Api, Given], Document]
    output: Document
    is_read_only: bool = True

    def call(self, api: Api, arguments: Document) -> Document:
        try:
            given = self.arguments.model_validate(arguments)
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}." for one in error.errors())
            raise Refused("invalid", " ".join(problems)) from None
        return self.run(api, given)


def _page(api: Api, path: str, given: Paged) -> Document:
    page = api.get(path, **given.model_dump())
    return page | {"next": next_query(page)}


OWN_TOOLS: dict[str, OwnTool[Any]] = {
    "get_action": OwnTool(
        "Show one of your actions as it now stands.",
        OneAction,
        lambda api, given: with_next_step(api.get(f"actions/{given.action_id}")),
        schemas.ACTION,
    ),
    "list_actions": OwnTool(
        "List your actions, newest first.",
        Listing,
        lambda api, given: _page(api, "actions", given),
        schemas.PAGE,
    ),
    "cancel_action": OwnTool(
        "Withdraw one of your actions that has not been sent to PayPal yet.",
        Cancellation,
        lambda api, given: with_next_step(api.post(f"actions/{given.action_id}/cancel", {"reason": given.reason})),
        schemas.ACTION,
        is_read_only=False,
    ),
    "dry_run": OwnTool(
        "Learn whether a request would run, wait for a person or be denied, and why. It makes no action.",
        Trial,
        lambda api, given: api.post("dry-run", given.model_dump()),
        schemas.VERDICT,
    ),
    "read_feed": OwnTool(
        "List your actions that have moved since the cursor, with outcomes and the reasons for rejections. "
        "Keep the answer's cursor for the next call.",
        Paged,
        lambda api, given: _page(api, "feed", given),
        schemas.PAGE,
    ),
    "get_budgets": OwnTool(
        "Show your mandate, which says what you may do alone, and what is left of each budget.",
        Arguments,
        lambda api, given: api.get("budgets"),
        schemas.PAGE,
    ),
    "list_tasks": OwnTool(
        "List the tasks that the shop's owner has given you. Give one's id to request_purchase as task_id.",
        Arguments,
        lambda api, given: api.get("tasks"),
        schemas.PAGE,
    ),
}
