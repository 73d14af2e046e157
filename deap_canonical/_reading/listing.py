"""A tree as a listing that people can read."""

import html
from typing import NamedTuple

from deap import gp

from .._logic.gates import IF
from .._logic.grammar import Grammar
from .._logic.logic import Logic, readings_of
from .._logic.parts import BRANCH, CONDITIONALS, OUTCOME, TEST, Part, subtrees, unfold
from .._logic.readings import READ
from .._minimize.meaning import Expr
from .._minimize.simplify import simplified_parts, simplify
from .._minimize.space import Space, space_of, tests_in
from .._rule import TooLarge
from .export import Program, program_of
from .infix import Infix
from .lines import Line, as_dot, as_text, inline
from .notes import ONLY_ON_CASES, TOO_LARGE, held_back, not_counted
from .shortest import Listing, as_written, count_tests, shortest_listing, wholes


class Rule(NamedTuple):
    """One row of a listing. ``condition`` is None for the final ELSE.

    ``cases`` counts the samples or cases that the rule decides, if there are any.
    """

    condition: str | None
    outcome: str
    cases: int | None


class Rules(str):
    """The text that ``rules`` returns. ``rows`` holds each ``Rule``, and ``notes`` the remarks."""

    rows: tuple[Rule, ...]
    notes: tuple[str, ...]
    _lines: tuple[Line, ...]
    _unit: str
    _program: Program

    def to_python(self, name: str = "program") -> str:
        """The source of a function that gives the tree's answers, for a row or for columns.

        Primitives that depend on the rest of your script become keyword parameters. Raises
        ValueError if the tree cannot be written.
        """
        return self._program.source(name)

    def to_dot(self) -> str:
        """The rules as a Graphviz graph."""
        return as_dot(self._lines, self._unit, self.notes)

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self)}</pre>"


def rules(tree: gp.PrimitiveTree, *, logic: Logic) -> Rules:
    """The shortest IF / ELIF / ELSE listing of a tree that we can find, as ``Rules``.

    It is exact on all inputs, unless it says otherwise. A rule holds rules of its own where a flat
    list would have to repeat tests.

    >>> import operator
    >>> pset = gp.PrimitiveSetTyped("MAIN", [float], str, "x")
    >>> pset.addPrimitive(lambda c, a, b: a if c else b, [bool, str, str], str, "if_")
    >>> pset.addPrimitive(operator.lt, [float, float], bool)
    >>> text = "if_(lt(x0, 2.0), if_(lt(x0, 3.0), 'low', 'never'), 'high')"
    >>> tree = gp.PrimitiveTree.from_string(text, pset)
    >>> print(rules(tree, logic=Logic(pset, samples=[[1.5], [2.5], [4.0]])))
    IF   x0 < 2.0 THEN 'low'   # 1 sample
    ELSE               'high'  # 2 samples
    """
    readings = readings_of(logic)
    on_cases, grammar = readings.exact(READ, tree), readings.exact(READ, tree, with_cases=False)
    listing, notes = _listing(tree, grammar)
    if on_cases.cases:
        shorter, its_notes = _listing(tree, on_cases)
        if _length(shorter) < _length(listing):
            listing, notes, grammar = shorter, [*its_notes, ONLY_ON_CASES], on_cases
    notes += held_back(tree, readings, grammar, is_trivial=_length(listing) == (0, 0))
    unit = "sample" if grammar.samples else "case"
    tests = tests_in(part for whole in wholes(listing) for part in whole.parts())
    counted = _counted(tests, on_cases)
    if grammar.samples or on_cases.cases:
        notes += not_counted([part for part in unfold(tests) if not part.acts], unit)
    lines = _lines(listing, Infix(grammar), counted)
    result = Rules(as_text(lines, unit, notes))
    result.rows = tuple(Rule(line.condition, inline(line.outcome), line.decided) for line in lines)
    result.notes, result._lines, result._unit = tuple(notes), lines, unit
    remark = ONLY_ON_CASES if grammar.cases else ""
    exact = (lambda: simplify(tree, logic=logic)) if not on_cases.cases else (lambda: tree)
    result._program = program_of(listing, tree, exact, grammar, remark)
    return result


def _listing(tree: gp.PrimitiveTree, grammar: Grammar) -> tuple[Listing, list[str]]:
    type_ = grammar.rule_type(tree)
    parts = simplified_parts(tree, grammar, {}, type_)
    if parts[0].acts and len(parts) == 1 and not grammar.actions:
        return as_written(_outer_chain(unfold(parts)), grammar), []
    listing, is_shortened = shortest_listing(parts, grammar, type_)
    return listing, [] if is_shortened else [TOO_LARGE]


def _length(listing: Listing) -> tuple[int, int]:
    """Its tests, and the nodes inside its opaque parts."""
    parts = [part for whole in wholes(listing) for part in whole.parts()]
    return count_tests(listing), sum(part.size - 1 for part in parts)


def _outer_chain(parts: list[Part]) -> list[Part]:
    """Effects forbid any rewrite, but the outermost conditionals can still be shown as rules."""
    chain: list[Part] = []
    while parts[0].role in CONDITIONALS:
        *test, then, otherwise = subtrees(parts[1:])
        if parts[0].role == IF:
            chain += Part(IF, 3), Part(TEST, inner=test[0])
        else:
            chain.append(Part(BRANCH, 2, inner=(parts[0], *(p for each in test for p in each))))
        chain.append(Part(OUTCOME, inner=then))
        parts = list(otherwise)
    return [*chain, Part(OUTCOME, inner=tuple(parts))]


def _counted(tests: list[Part], grammar: Grammar) -> Space | None:
    """The samples or else the cases, if every test may be run on them."""
    if grammar.samples:
        passing = {test: grammar.samples.passing(unfold([test])) for test in tests}
        return None if None in passing.values() else Space(grammar.samples.everything, 0, passing)
    try:
        return space_of(tests, grammar) if grammar.cases_for(tests) else None
    except TooLarge:
        return None


def _lines(listing: Listing, infix: Infix, counted: Space | None) -> tuple[Line, ...]:
    lines = []
    remaining = counted.everything if counted else 0
    for rule in listing:
        condition, decided = rule.tests[0].code if rule.tests else None, remaining
        if condition and counted:
            decided &= _holds(condition, counted)
        remaining ^= decided
        if isinstance(rule.outcome, list):
            inner = counted and counted.within(decided)
            outcome: str | tuple[Line, ...] = _lines(rule.outcome, infix, inner)
        else:
            outcome = infix(rule.outcome)
        lines.append(Line(condition and infix(condition), outcome, counted and decided.bit_count()))
    return tuple(lines)


def _holds(condition: Expr, space: Space) -> int:
    """The condition in another space. A lone branch in it stands for its test, and has no arms."""
    stack: list[Expr] = []
    for each in reversed(condition.walk()):
        stack.append(Expr(each.part, [stack.pop() for _ in each.children], space))
    return stack[0].true
