"""Requests that Schemathesis makes from the API's own schema, and from each tool's."""

import copy
from unittest.mock import patch

import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from tests.fuzz.rounds import SEED

PREFIX = "/api/v1/"


def operations(document, tools):
    """The schema calls a tool's arguments any object, so each tool gets an operation of its own."""
    document = copy.deepcopy(document)
    for tool in tools:
        arguments = _with_references_into(document, tool["schema"], tool["name"])
        if tool["kind"] == "read":
            path, body = f"tools/{tool['name']}", arguments
        else:
            fields = {"tool": {"const": tool["name"]}, "arguments": arguments}
            path, body = f"actions#{tool['name']}", {"type": "object", "properties": fields, "required": list(fields)}
            body["additionalProperties"] = False
        content = {"application/json": {"schema": body}}
        document["paths"][PREFIX + path] = {"post": {"requestBody": {"required": True, "content": content}}}
    return [found.ok() for found in schemathesis.openapi.from_dict(document).get_all_operations()]


def _with_references_into(document, schema, name):
    def moved(value):
        if isinstance(value, dict):
            return {key: moved(one) for key, one in value.items()}
        if isinstance(value, list):
            return list(map(moved, value))
        return value.replace("#/$defs/", f"#/components/schemas/{name}.") if isinstance(value, str) else value

    schema = moved(schema)
    document["components"]["schemas"] |= {f"{name}.{key}": one for key, one in schema.pop("$defs", {}).items()}
    return schema


def cases(operation, mode, count):
    """Up to this many. The first that Hypothesis makes is always the emptiest, and is left out if there are others."""
    made = []

    @seed(SEED)
    @settings(
        max_examples=count + 1,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        made.append(case)

    # Hypothesis borrows literals from whatever is imported, so the cases would depend on which tests ran before.
    with patch.object(providers, "_get_local_constants", return_value=Constants()):
        collect()
    return made[-count:]
