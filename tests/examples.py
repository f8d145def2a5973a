"""A runnable example of any tool, taken from the scenarios of `tillguard eval`."""

from functools import cache

from config.evaluation.suite import load_scenarios

_all = cache(load_scenarios)


def scenario_of(tool):
    """The first honest scenario that begins with this tool."""
    for scenario in _all():
        first = next(iter(scenario.expect), None)
        if first and not scenario.attacker and (first.tool, first.ends) == ([tool.name], "done"):
            required = {name for name, field in tool.arguments.model_fields.items() if field.is_required()}
            if required <= first.terms.keys():
                return scenario
    raise AssertionError(f"No honest scenario begins with {tool.name} and gives all of its arguments.")
