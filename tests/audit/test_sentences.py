"""Reads the source for every type that can reach `chain.record`."""

import ast
from fnmatch import filter as matching
from itertools import product
from pathlib import Path

from agent.models import Mode
from approvals.models import Signoff
from approvals.presenters.sentences import SENTENCES

APPS = ("agent", "approvals", "audit", "config", "merchants", "paypal_gateway", "policy")


class Source:
    def __init__(self):
        paths = (path for app in APPS for path in Path(app).rglob("*.py") if "simulator" not in path.parts)
        self.texts = {".".join(path.with_suffix("").parts): path.read_text() for path in paths}
        self.trees = {}

    def tree(self, module):
        return self.trees.get(module) or self.trees.setdefault(module, ast.parse(self.texts[module]))

    def origin(self, module, node):
        """The module and the name that a name, or `module.name`, stands for."""
        imports = (one for one in self.tree(module).body if isinstance(one, ast.ImportFrom))
        known = {alias.asname or alias.name: (one.module, alias.name) for one in imports for alias in one.names}
        match node:
            case ast.Name(id=name):
                return known.get(name, (module, name))
            case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner in known:
                return ".".join(known[owner]), name
        return None, None

    def passed(self, home, name, position, parameter):
        for module in (module for module, text in self.texts.items() if f"{name}(" in text):
            for function in (one for one in ast.walk(self.tree(module)) if isinstance(one, ast.FunctionDef)):
                for call in (one for one in ast.walk(function) if isinstance(one, ast.Call)):
                    if self.origin(module, call.func) == (home, name):
                        given = [word.value for word in call.keywords if word.arg == parameter]
                        for node in given or call.args[position : position + 1]:
                            yield from self.values(module, function, node)

    def values(self, module, function, node):
        """A star stands for what only the running program knows."""
        home, name = self.origin(module, node.func if isinstance(node, ast.Call) else node)
        parameters = [one.arg for one in (*function.args.args, *function.args.kwonlyargs)]
        match node:
            case ast.Constant(value=str(text)):
                return {text}
            case ast.IfExp():
                return self.values(module, function, node.body) | self.values(module, function, node.orelse)
            case ast.FormattedValue():
                return self.values(module, function, node.value)
            case ast.JoinedStr():
                return set(map("".join, product(*(self.values(module, function, part) for part in node.values))))
            case ast.Name() if name in parameters:
                return set(self.passed(module, function.name, parameters.index(name), name)) or {"*"}
            case ast.Call() if home in self.texts:
                called = (one for one in self.tree(home).body if isinstance(one, ast.FunctionDef) and one.name == name)
                found = [(one, end.value) for one in called for end in ast.walk(one) if isinstance(end, ast.Return)]
            case _ if home in self.texts:
                assigned = (one for one in (*ast.walk(function), *self.tree(home).body) if isinstance(one, ast.Assign))
                found = [(function, one.value) for one in assigned if ast.unparse(one.targets[0]) == name]
            case _:
                found = []
        return {value for within, one in found for value in self.values(home, within, one)} or {"*"}


def test_every_type_that_is_recorded_has_a_sentence():
    recorded = set(Source().passed("audit.chain", "record", 1, "event"))
    recorded |= {f"action.{kind}" for kind in Signoff.Kind} | {f"planner.{mode}" for mode in Mode}
    told = {".".join(key.split(".")[:2]) for key in SENTENCES}

    assert {"action.sent", "agent.paused", "checkpoint.bounced", "log.key_changed", "policy.activated"} < recorded
    assert "*" not in recorded
    assert not {name for name in recorded if not matching(told, name)}
    assert all(name.count(".") == 1 for name in recorded)
