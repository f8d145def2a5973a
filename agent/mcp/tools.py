"""The shop's catalogue as MCP tools, for one caller."""

import json
import re

from mcp.types import CallToolResult, Tool, ToolAnnotations

from agent.api_client import Api, ApiError, BadSetup, Document, Refused, next_query
from agent.mcp import results, schemas
from agent.mcp.own_tools import OWN_TOOLS

_KEY = "request_key"
_KEY_SCHEMA = {
    "type": "string",
    "minLength": 1,
    "maxLength": 255,
    "description": "Your own unique name for this request, in ASCII, such as a UUID. Use the same one when you retry, "
    "so that it is done once. Use a new one for each new request.",
}
_GOOD_KEY = re.compile(r"[!-~]([ -~]{0,253}[!-~])?")
_GOOD_NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")
_OF_A_WRITE = "This proposes an action, which may run, wait for a person or be denied: read the answer's state."
_ONLY_ADDING = ("create_", "add_")


class PersonsToken(BadSetup):
    pass


class Caller:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._is_an_agent = False

    def require_agent(self) -> None:
        """A model with a person's token would act as that person, under no mandate."""
        self._is_an_agent = self._is_an_agent or self._api.get("me").get("is_agent") is True
        if not self._is_an_agent:
            raise PersonsToken(
                "not_an_agent",
                "This is a person's token, and MCP takes only an agent's. An owner makes one on the agents page, "
                "or the host with `tillguard token create --agent NAME`.",
            )

    def list_tools(self) -> list[Tool]:
        self.require_agent()
        own = [
            _tool(
                name,
                tool.description,
                tool.arguments.model_json_schema(),
                tool.output,
                is_read_only=tool.is_read_only,
                reaches_paypal=False,
            )
            for name, tool in OWN_TOOLS.items()
        ]
        return [*map(_from_catalogue, self._api.get("tools")["results"]), *own]

    def call_tool(self, name: str, arguments: Document) -> CallToolResult:
        try:
            self.require_agent()
            return results.success(self._call(name, arguments))
        except ApiError as error:
            return results.failure(error, is_a_write=_KEY in arguments)

    def _call(self, name: str, arguments: Document) -> Document:
        """Arguments go to the API as they came: it refuses what it does not know, and logs a forbidden tool."""
        if name in OWN_TOOLS:
            return OWN_TOOLS[name].call(self._api, arguments)
        if not _GOOD_NAME.fullmatch(name):
            raise Refused("not_found", "There is no such tool.")
        return self._write(name, arguments) if _KEY in arguments else self._read(name, arguments)

    def _write(self, name: str, arguments: Document) -> Document:
        terms = dict(arguments)
        key = terms.pop(_KEY)
        if not (isinstance(key, str) and _GOOD_KEY.fullmatch(key)):
            raise Refused("invalid", f"{_KEY}: Use 1 to 255 ASCII characters, with no space at either end.")
        try:
            return results.with_next_step(self._api.propose(name, terms, key=key))
        except Refused as refusal:
            if refusal.code == "unknown_tool":
                raise Refused(refusal.code, f"{refusal.message} Only a write takes a {_KEY}.") from None
            raise

    def _read(self, name: str, arguments: Document) -> Document:
        try:
            result = self._api.post(f"tools/{name}", arguments)
        except Refused as refusal:
            if refusal.code == "not_a_read_tool":
                raise Refused("invalid", f"{_KEY}: This is required. {_KEY_SCHEMA['description']}") from None
            raise
        following = next_query(result)
        return result | {"next": json.loads(following["arguments"])} if following else result


def _from_catalogue(listed: Document) -> Tool:
    name, description, schema = listed["name"], listed["description"], listed["schema"]
    if listed["kind"] == "read":
        return _tool(name, description, schema, schemas.ANY_OBJECT, is_read_only=True)
    keyed = {
        "properties": schema["properties"] | {_KEY: _KEY_SCHEMA},
        "required": [*schema.get("required", ()), _KEY],
    }
    only_adds = name.startswith(_ONLY_ADDING) and not listed["can_move_money_out"]
    return _tool(
        name, f"{description} {_OF_A_WRITE}", schema | keyed, schemas.ACTION, is_read_only=False, only_adds=only_adds
    )


def _tool(
    name: str,
    description: str,
    arguments: Document,
    output: Document,
    *,
    is_read_only: bool,
    only_adds: bool = False,
    reaches_paypal: bool = True,
) -> Tool:
    title = name.replace("_", " ").capitalize()
    return Tool(
        name=name,
        title=title,
        description=description,
        input_schema=schemas.plain(arguments),
        output_schema=output,
        annotations=ToolAnnotations(
            title=title,
            read_only_hint=is_read_only,
            destructive_hint=not (is_read_only or only_adds),
            idempotent_hint=True,
            open_world_hint=reaches_paypal,
        ),
    )
