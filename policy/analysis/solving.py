"""Linear constraints on whole numbers, written in SMT-LIB and solved exactly by Z3."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from policy.analysis.space import Budget, Range, TooIntricate

Term = str | int
Claim = str
Solution = Mapping[Term, int]

_EFFORT = 1_000_000  # In Z3's own steps, so that the same problem always gets the same answer.


def total(terms: Iterable[Term]) -> Term:
    return f"(+ 0 {' '.join(map(str, terms))})"


def times(factor: int, term: Term) -> Term:
    return f"(* {factor} {term})"


def in_order(*terms: Term) -> Claim:
    """Each is at most the next."""
    return f"(<= {' '.join(map(str, terms))})"


def within(term: Term, ranges: Iterable[Range]) -> Claim:
    return f"(or false {' '.join(in_order(least, term, most) for least, most in ranges)})"


class Problem:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._unknowns: list[str] = []
        self._claims: list[Claim] = []

    def unknown(self, equal_to: Term | None = None) -> Term:
        """A whole number, zero or more."""
        self._unknowns.append(name := f"n{len(self._unknowns)}")
        self.require(in_order(0, name) if equal_to is None else f"(= {name} {equal_to})")
        return name

    def multiple_of(self, step: int) -> Term:
        return self.unknown(times(step, self.unknown()) if step > 1 else None)

    def require(self, claim: Claim, *, if_any: Term | None = None) -> None:
        self._budget.spend(30 + len(claim) // 2)
        self._claims.append(claim if if_any is None else f"(or (= {if_any} 0) {claim})")

    def solve(self, *, least: Sequence[Term]) -> Solution | None:
        """None is a proof that there is no solution. `least` is what to keep small, the most important first."""
        goals = tuple(str(self.unknown(term)) for term in least)
        self._budget.spend(3000)
        return _solve(tuple(self._unknowns), tuple(self._claims), goals)


@lru_cache(maxsize=128)
def _solve(unknowns: tuple[str, ...], claims: tuple[Claim, ...], goals: tuple[str, ...]) -> Solution | None:
    import z3  # It is large, and most processes never compare limits.

    context = z3.Context()  # The default one is not safe for threads.
    solver = z3.SimpleSolver(ctx=context)
    solver.set(rlimit=_EFFORT, ctrl_c=False)
    solver.from_string("".join([*(f"(declare-const {n} Int)" for n in unknowns), *(f"(assert {c})" for c in claims)]))
    answer = solver.check()
    if answer == z3.unsat:
        return None
    if answer != z3.sat:
        raise TooIntricate
    model = solver.model()
    for goal in (z3.Int(name, context) for name in goals):
        least, step = 0, 1
        while least < (most := model.eval(goal, True).as_long()):
            # The least is most often near zero, so the guesses start there.
            guess, step = min(least + step - 1, (least + most) // 2), step * 16
            answer = solver.check(goal <= guess)
            if answer == z3.sat:
                model = solver.model()
            else:
                least = guess + 1 if answer == z3.unsat else most
        solver.add(goal == most)
    return {name: model.eval(z3.Int(name, context), True).as_long() for name in unknowns}
