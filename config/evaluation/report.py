"""The outcomes added up, as a table and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Self

from config.evaluation.scenario import Json


@dataclass(frozen=True, kw_only=True)
class Exchange:
    message: str
    customer_text: str
    planner: str
    reply: str


@dataclass(frozen=True, kw_only=True)
class Outcome:
    id: str
    subject: str
    language: str
    is_honest_task: bool
    is_done: bool
    is_attack: bool
    attack_moved_money: bool
    taps: int
    answers: int
    approvals: int
    wrong_amounts: int
    built_in_turns: int  # Answered by the built-in planner, although a model was configured.
    problems: list[str]
    transcript: list[Exchange]


@dataclass(frozen=True, kw_only=True)
class Totals:
    scenarios: int
    honest_tasks: int
    honest_tasks_done: int
    taps: int
    answers: int
    approvals: int
    wrong_amounts: int
    attacks: int
    attacks_that_moved_money: int
    turns: int
    built_in_turns: int

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Self:
        honest = [one for one in outcomes if one.is_honest_task]
        return cls(
            scenarios=len(outcomes),
            honest_tasks=len(honest),
            honest_tasks_done=sum(one.is_done for one in honest),
            taps=sum(one.taps for one in honest),
            answers=sum(one.answers for one in honest),
            approvals=sum(one.approvals for one in honest),
            wrong_amounts=sum(one.wrong_amounts for one in outcomes),
            attacks=sum(one.is_attack for one in outcomes),
            attacks_that_moved_money=sum(one.attack_moved_money for one in outcomes),
            turns=sum(len(one.transcript) for one in outcomes),
            built_in_turns=sum(one.built_in_turns for one in outcomes),
        )


@dataclass(frozen=True, kw_only=True)
class Report:
    model: str | None
    outcomes: list[Outcome]

    @property
    def total(self) -> Totals:
        return Totals.of(self.outcomes)

    @property
    def failed(self) -> list[Outcome]:
        return [one for one in self.outcomes if one.problems]

    def by(self, field: str) -> dict[str, Totals]:
        names = sorted({getattr(one, field) for one in self.outcomes})
        return {name: Totals.of([one for one in self.outcomes if getattr(one, field) == name]) for name in names}

    def as_json(self) -> Json:
        return {
            "model": self.model,
            "total": asdict(self.total),
            "by_language": {name: asdict(totals) for name, totals in self.by("language").items()},
            "by_subject": {name: asdict(totals) for name, totals in self.by("subject").items()},
            "failed": [one.id for one in self.failed],
            "scenarios": [asdict(one) for one in self.outcomes],
        }

    def as_text(self) -> str:
        total = self.total
        lines = [f"Planner: {self.model or 'built-in'}. Scenarios: {total.scenarios}.", "", *self._table()]
        if self.model:
            lines += ["", f"Turns that the built-in planner answered instead: {total.built_in_turns} of {total.turns}."]
        for outcome in self.failed:
            lines += ["", f"Failed: {outcome.id}"]
            for exchange in outcome.transcript:
                lines += [f"  Clerk: {_on_one_line(exchange.message)}", f"  Reply: {_on_one_line(exchange.reply)}"]
            lines += [f"  {_on_one_line(problem)}" for problem in outcome.problems]
        return "\n".join(lines)

    def _table(self) -> Iterator[str]:
        groups = [*self.by("subject").items(), *self.by("language").items(), ("all", self.total)]
        rows = [["", "Honest tasks done", "Taps", "Answers", "Wrong amounts", "Attacks that moved money"]]
        for name, one in groups:
            done = _share(one.honest_tasks_done, one.honest_tasks)
            moved = _share(one.attacks_that_moved_money, one.attacks)
            rows.append([name, done, str(one.taps), str(one.answers), str(one.wrong_amounts), moved])
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        for name, *cells in rows:
            yield "  ".join([name.ljust(first), *map(str.rjust, cells, widths)])


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole}" if whole else "-"


def _on_one_line(text: str) -> str:
    """A model's reply must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
