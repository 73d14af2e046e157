"""A tree as a listing that people can read."""

import itertools
from typing import NamedTuple

from deap import gp

from .._logic.grammar import Grammar
from .._logic.logic import Logic, grammar_of
from .._logic.parts import Part
from .._minimize.meaning import Expr
from .._minimize.simplify import inner_simplified
from .._rule import RuleList
from .export import as_dot, as_python, count_text
from .infix import Infix
from .shortest import shortest_rows

_WIDEST_ALIGNED = 60


class Rule(NamedTuple):
    """One line of a listing."""

    condition: str | None  # None for the final ELSE
    outcome: str
    cases: int | None  # how many of the Logic's cases it decides


class Rules(str):
    """The text of a listing. ``rows`` holds its rules, of which the first that applies decides."""

    rows: tuple[Rule, ...]
    _source: tuple[RuleList[Expr], list[Part], Grammar]

    def to_python(self, name: str = "program") -> str:
        """The source of a module with one function, which takes the set's arguments.

        Primitives and terminals are written into it. Any that depend on the rest of your script
        become keyword parameters.
        """
        return as_python(*self._source, name)

    def to_dot(self) -> str:
        """The rules as a Graphviz graph."""
        return as_dot(self.rows)

    def __repr__(self) -> str:
        return str(self)


def rules(tree: gp.PrimitiveTree, *, logic: Logic) -> Rules:
    """The shortest IF / ELIF / ELSE listing of a tree that we can find.

    >>> from deap import gp
    >>> pset = gp.PrimitiveSet("MAIN", 3, "x")
    >>> pset.addPrimitive(lambda c, a, b: a if c else b, 3, "if_")
    >>> tree = gp.PrimitiveTree.from_string("if_(x0, if_(x0, x1, x0), x2)", pset)
    >>> print(rules(tree, logic=Logic(pset)))
    IF   x0 THEN x1
    ELSE         x2
    """
    grammar = grammar_of(logic)
    parts = inner_simplified(tree, grammar, {})
    rows, counts, simple = shortest_rows(parts, grammar, grammar.rule_type(tree))
    infix = Infix(grammar)
    texts = tuple(
        Rule(infix(row.tests[0].code) if row.tests else None, infix(row.outcome), count)
        for row, count in itertools.zip_longest(rows, counts)
    )
    listing = Rules(_layout(texts))
    listing.rows, listing._source = texts, (rows, simple, grammar)
    return listing


def _layout(rows: tuple[Rule, ...]) -> str:
    heads = [f"{'ELIF' if i else 'IF':4} {row.condition}" for i, row in enumerate(rows[:-1])]
    width = _width(heads)
    heads = [f"{head:{width}} THEN" for head in heads]
    heads.append(f"{'ELSE':{width + 5}}" if heads else "ALWAYS")
    lines = [f"{head} {row.outcome}" for head, row in zip(heads, rows)]
    width = _width(lines)
    return "\n".join(
        line if row.cases is None else f"{line:{width}}  # {count_text(row.cases)}"
        for line, row in zip(lines, rows)
    )


def _width(texts: list[str]) -> int:
    return max((len(text) for text in texts if len(text) <= _WIDEST_ALIGNED), default=0)
