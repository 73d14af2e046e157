"""A tree as a listing that people can read."""

import functools
import html
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple, TypeVar

from deap import gp

from .._logic.effects import FUNCTION
from .._logic.grammar import Grammar
from .._logic.logic import Logic, readings_of
from .._logic.parts import Subtree, unfold
from .._logic.readings import READ
from .._logic.tracing import Term
from .._minimize.intervals import LacksNan
from .._minimize.shortest_list import Shortened, count_tests, shortest_list
from .._minimize.simplify import simplified_parts, simplify
from .._rules.evidence import CannotRun, Evidence
from .._rules.read import read
from .._rules.syntax import Syntax
from .dot import as_dot
from .layout import as_text
from .notes import NO_NAN, ONLY_ON_CASES, ROUNDED, TOO_LARGE, held_back, not_counted
from .phrases import Line, Phraser
from .python import Program, program_of
from .spelling import Phrase
from .sql import Sql
from .text import Text


class Rule(NamedTuple):
    """One row of a listing. ``condition`` is None for the final ELSE.

    ``cases`` counts the samples or cases that the rule decides, if there are any.
    """

    condition: str | None
    outcome: str
    cases: int | None


class Exact(NamedTuple):
    """What the exports are made from: lines that hold for NaN and keep every digit.

    ``terms`` tells what each primitive computes, where tracing has shown that.
    """

    lines: Sequence[Line]
    program: Program
    terms: dict[str, Term]


def terms_of(grammar: Grammar) -> dict[str, Term]:
    meanings = [each for each in grammar.survey.meanings if each.mark == FUNCTION]
    return {each.node.name: each.term for each in meanings if each.term}


class Rules(str):
    """A listing as text. ``rows`` holds each ``Rule``, and ``notes`` the remarks."""

    rows: tuple[Rule, ...]
    notes: tuple[str, ...]
    _lines: Sequence[Line]
    _text: Text
    _make_exact: Callable[[], Exact]

    def to_python(self, name: str | None = None) -> str:
        """The source of a function that gives the tree's answers, for a row or for columns.

        Its ``name`` is by default ``program``. Primitives that depend on the rest of your script
        become keyword parameters. Raises ValueError if the tree cannot be written.
        """
        return self._exact.program.source(name)

    def to_sql(self) -> str:
        """One ``CASE`` expression, in which NULL stands for NaN.

        Raises ValueError if the tree has more than logic, comparisons, ``+``, ``-`` and ``*``.
        """
        return Sql().case(self._exact.lines)

    def to_sympy(self, **functions: Callable[..., Any]) -> Any:
        """A ``Piecewise`` or one formula, for inputs that are not missing. Needs sympy.

        A primitive that is not understood stays a function of its name, unless a keyword gives
        its meaning, as in ``to_sympy(protected_div=lambda a, b: a / b)``.
        """
        if not find_spec("sympy"):
            raise ImportError("to_sympy needs sympy: install the 'sympy' extra")
        from .symbolic import Symbolic

        return Symbolic(self._text, self._exact.terms, functions).piecewise(self._exact.lines)

    def to_frame(self) -> Any:
        """The ``rows`` as a pandas DataFrame."""
        import pandas

        return pandas.DataFrame(self.rows).fillna({"condition": "otherwise"}).rename_axis("rule")

    def to_dot(self) -> str:
        """The rules as a Graphviz graph."""
        return as_dot(self._lines, self._text, self.notes)

    @functools.cached_property
    def _exact(self) -> Exact:
        return self._make_exact()

    def __getstate__(self) -> dict[str, Any]:
        """Plain data, since the set may not pickle."""
        state = vars(self) | {"_exact": self._exact}
        state.pop("_make_exact", None)
        return state

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self)}</pre>"


Listing = TypeVar("Listing", bound=Rules)


def listing_of(
    kind: type[Listing],
    lines: Sequence[Line],
    text: Text,
    notes: Sequence[str],
    make_exact: Callable[[], Exact],
) -> Listing:
    spelled: dict[int, str] = {}

    def spell(phrase: Phrase) -> str:
        """Once, though both the text and the rows ask."""
        return spelled.get(id(phrase)) or spelled.setdefault(id(phrase), text.text(phrase))

    result = kind(as_text(lines, spell, notes))
    result.rows = tuple(
        Rule(line.condition and spell(line.condition), spell(line.outcome), line.decided)
        for line in lines
    )
    result.notes, result._lines, result._text = tuple(notes), lines, text
    result._make_exact = make_exact
    return result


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
    # The set of a table brings its own words for columns and dates.
    text: Text = getattr(logic.pset, "text", Text())
    lacks_nan = _lacks_nan(grammar)
    found = _shortened(tree, grammar, lacks_nan)
    if on_cases.cases:
        shorter = _shortened(tree, on_cases, None)
        if _length(shorter) < _length(found):
            found, grammar = shorter, on_cases

    phraser, unit = Phraser(grammar, lacks_nan), "sample" if grammar.samples else "case"
    inputs = grammar.samples or on_cases.cases
    evidence = Evidence(grammar, inputs, is_strict=True) if inputs else None
    try:
        lines = phraser.lines(found.rules, evidence, unit)
    except CannotRun:
        lines = phraser.lines(found.rules)
    notes = [TOO_LARGE] * found.is_too_large + [ONLY_ON_CASES] * bool(grammar.cases)
    notes += [NO_NAN] * (found.ignores_nan or phraser.ignores_nan) + [ROUNDED] * phraser.rounds
    notes += held_back(tree, readings, grammar, is_trivial=_length(found) == (0, 0))
    notes += text.notes_on(unfold([part for each in found.rules.subtrees() for part in each]))
    if inputs and lines[0].decided is None:
        tests = unfold([part for test in found.rules.tests() for part in test.subtree])
        notes += not_counted([part for part in tests if not part.acts], unit)

    tree = gp.PrimitiveTree(tree)  # the caller may go on breeding it

    def make_exact() -> Exact:
        listing = (_shortened(tree, grammar, None) if found.ignores_nan else found).rules
        exact_lines = Phraser(grammar, is_exact=True).lines(listing)
        short = (lambda: tree) if on_cases.cases else (lambda: simplify(tree, logic=logic))
        remark = ONLY_ON_CASES if grammar.cases else ""
        return Exact(
            exact_lines,
            program_of(listing, exact_lines, tree, short, grammar, remark),
            terms_of(grammar),
        )

    return listing_of(Rules, lines, text, notes, make_exact)


def _shortened(tree: gp.PrimitiveTree, grammar: Grammar, lacks_nan: LacksNan | None) -> Shortened:
    syntax = grammar.tool(Syntax, grammar.rule_type(tree))
    if hasattr(tree, "fitted") and tree.fitted == str(tree):  # a model's tree, still unchanged
        return Shortened(read(grammar.subtree(tree), syntax))
    parts = simplified_parts(tree, grammar, {}, syntax.type_)
    return shortest_list(tuple(parts), syntax, lacks_nan)


def _length(found: Shortened) -> tuple[int, int]:
    """Its tests, and the nodes inside its opaque parts."""
    parts = [part for subtree in found.rules.subtrees() for part in subtree]
    return count_tests(found.rules), sum(part.size - 1 for part in parts)


def _lacks_nan(grammar: Grammar) -> LacksNan | None:
    samples = grammar.samples

    @functools.cache
    def lacks_nan(operand: Subtree) -> bool:
        values = samples.values(operand) if samples else None
        return values is not None and values.dtype.kind in "biuf" and not (values != values).any()

    return lacks_nan if samples else None
