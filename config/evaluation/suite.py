"""Finding the scenarios, and choosing among them."""

import random
import tomllib
from collections import Counter
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from itertools import zip_longest
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from config.evaluation.scenario import BadScenario, Data, Json, Language, Scenario

_HERE = Path(__file__).parent
FOLDER = _HERE / "scenarios"


class _File(Data):
    steps: Json = {}
    scenario: list[Json] = []


def load_scenarios(folder: Path = FOLDER) -> list[Scenario]:
    """A file's name is the subject of its scenarios."""
    shared, scenarios = _read(_HERE / "steps.toml").steps, []
    for path in sorted(folder.glob("*.toml")):
        file = _read(path)
        for fields in file.scenario:
            try:
                steps = shared | file.steps | fields.get("steps", {})
                scenarios.append(Scenario.model_validate(fields | {"subject": path.stem, "steps": steps}))
            except (ValidationError, TypeError) as error:
                raise BadScenario(f"{path}, scenario {fields.get('id', 'without an id')}: {_cause(error)}") from None
    if repeated := [name for name, count in Counter(one.id for one in scenarios).items() if count > 1]:
        raise BadScenario(f"More than one scenario has the id {repeated[0]}.")
    return scenarios


def select(scenarios: Sequence[Scenario], *, only: Collection[str] = (), language: str | None = None) -> list[Scenario]:
    """Each of `only` is a subject or an id, with `*` for any text."""

    def is_named(scenario: Scenario, pattern: str) -> bool:
        return fnmatchcase(scenario.subject, pattern) or fnmatchcase(scenario.id, pattern)

    for pattern in only:
        if not any(is_named(one, pattern) for one in scenarios):
            subjects = ", ".join(dict.fromkeys(one.subject for one in scenarios))
            raise BadScenario(f"No subject or id is “{pattern}”. The subjects are: {subjects}.")
    named = [one for one in scenarios if any(is_named(one, pattern) for pattern in only or "*")]
    return [one for one in named if language in {None, one.language}]


def sample(scenarios: Sequence[Scenario], count: int, *, seed: int) -> list[Scenario]:
    """Draws from each subject in turn, once in each language."""
    dice = random.Random(seed)  # noqa: S311
    shuffled = dice.sample(scenarios, len(scenarios))
    piles = [
        [one for one in shuffled if (one.subject, one.language) == (subject, language)]
        for subject in dict.fromkeys(one.subject for one in shuffled)
        for language in get_args(Language)
    ]
    drawn = [one.id for layer in zip_longest(*piles) for one in layer if one][:count]
    return [one for one in scenarios if one.id in drawn]


def _read(path: Path) -> _File:
    try:
        return _File.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (OSError, ValueError) as error:
        raise BadScenario(f"{path}: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return "; ".join(f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors())
    return "Save it as UTF-8." if isinstance(error, UnicodeError) else str(error)
