"""A listing as a Python module that gives the tree's answers."""

import keyword
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from deap import gp

from deap_mhc._shared.options import COMPILABLE_HEIGHT

from .._logic.grammar import Grammar
from .._logic.parts import CONDITIONALS, OUTCOME, Part, literal_value
from .._logic.tracing import WHERE
from .._rules.rule_list import RuleList
from .._rules.watchers import hands_on
from .definitions import Unwritable, definition, literal_source
from .phrases import Line
from .text import Text, Words, infix

_IF_COLUMNS = 'if any(getattr(value, "ndim", 0) for value in [{}]):  # whole columns\n{}\n'
_AS_THE_TREE = "If the tree takes whole columns, so does this: a row alone may get another answer."


@dataclass(frozen=True)
class Program:
    """All of a module but its function's name, as plain text."""

    head: str = ""
    arguments: tuple[str, ...] = ()
    wanted: tuple[str, ...] = ()  # what the caller must pass by keyword
    body: str = ""
    taken: frozenset[str] = frozenset()
    refusal: str = ""
    usual_name: str = "program"

    def source(self, name: str | None) -> str:
        name = self.usual_name if name is None else name
        if self.refusal:
            raise ValueError(f"this tree cannot be written as Python: {self.refusal}")
        if not name.isidentifier() or keyword.iskeyword(name) or name in self.taken:
            raise ValueError(f"name must be an identifier that the set does not use, got {name!r}")
        parameters = ", ".join([*self.arguments, *(["*", *self.wanted] if self.wanted else [])])
        function = f"def {name}({parameters}):\n{textwrap.indent(self.body, '    ')}\n"
        source = f"{self.head}\n\n\n{function}".lstrip()
        try:
            compile(source, name, "exec")
        except (SyntaxError, RecursionError, MemoryError) as error:
            raise ValueError(f"this tree cannot be written as Python: {error}") from None
        return source


class _RowPython(Text):
    """Python for one row. It gathers the ``names`` of the set and the ``imports`` it needs."""

    def __init__(self, imports: set[str]) -> None:
        self.names: dict[str, None] = {}
        self._imports = imports

    def terminal(self, name: str) -> Words:
        self.names[name] = None
        return Words(name)

    def constant(self, value: Any, beside: str | None) -> Words:
        return Words(literal_source(value, self._imports))

    def call(self, name: str, *operands: Words) -> Words:
        self.names[name] = None
        return super().call(name, *operands)

    def operator(self, name: str, sign: str, is_numpys: bool, left: Words, right: Words) -> Words:
        """numpy's operators differ from Python's on Booleans and on division by zero."""
        return self.call(name, left, right) if is_numpys else infix(left, sign, right)

    def differ(self, first: Words, second: Words) -> Words:
        return infix(self.negation(first), "!=", self.negation(second))

    def missing(self, truth: bool, operand: Words) -> Words:
        return infix(operand, "!=" if truth else "==", operand)

    def among(self, truth: bool, with_missing: bool, operand: Words, *values: Words) -> Words:
        tests = [infix(operand, "==" if truth else "!=", value) for value in values]
        tests += [self.missing(truth, operand)] if with_missing else []
        return self.any_of(*tests) if truth else self.all_of(*tests)


def program_of(
    listing: RuleList,
    lines: Sequence[Line],
    tree: gp.PrimitiveTree,
    shortened: Callable[[], gp.PrimitiveTree],
    grammar: Grammar,
    remark: str,
) -> Program:
    """Statements that follow the listing or, where those would be wrong, the set's own calls."""
    pset, parts, imports = grammar.pset, grammar.parts(tree), set[str]()
    names_in_use = {*pset.context, *pset.arguments}
    is_elementwise = all(part.meaning.proof.elementwise for part in parts if part.meaning)
    may_take_columns = is_elementwise and not grammar.survey.takes_scalars and pset.arguments
    hides_builtins = may_take_columns and {"any", "getattr"} & names_in_use
    try:
        if _runs_row_by_row(listing, parts, grammar, is_elementwise) and not hides_builtins:
            python = _RowPython(imports)
            body, names = "\n".join(_statements(lines, python)), list(python.names)
            if may_take_columns and tree.height <= COMPILABLE_HEIGHT:
                calls, more_names = _as_calls(grammar.parts(shortened()), imports)
                calls = textwrap.indent(calls.removesuffix("[()]"), "    ")
                body = _IF_COLUMNS.format(", ".join(pset.arguments), calls) + body
                names = list(dict.fromkeys(names + more_names))
        else:
            remark = "" if is_elementwise else _AS_THE_TREE
            body, names = _as_calls(grammar.parts(shortened()), imports)
        names = [name for name in names if name not in pset.arguments]
        definitions = {name: definition(name, grammar, imports) for name in names}
        for module in imports & names_in_use:
            if getattr(pset.context.get(module), "__name__", "") != module or module in names:
                raise Unwritable(f"it needs the module {module}, but the set uses that name")
    except Unwritable as error:
        return Program(refusal=str(error))
    head = [f"# {remark}"] * bool(remark) + [f"import {module}" for module in sorted(imports)]
    head += sorted(filter(None, definitions.values()), key=lambda text: not text.startswith("from"))
    wanted = tuple(name for name, text in definitions.items() if text is None)
    taken = frozenset({*names_in_use, *imports, "any", "getattr"})
    return Program("\n".join(head).strip(), (*pset.arguments,), wanted, body, taken)


def _runs_row_by_row(
    listing: RuleList, parts: list[Part], grammar: Grammar, is_elementwise: bool
) -> bool:
    """Whether Python's ``if`` does what the tree's logic does."""
    survey = grammar.survey
    # Python would skip an effect in an arm not taken. A declared role may be a lazy one.
    if any(part.acts or survey.options.declared_role(part.node) for part in parts):
        return False
    subtrees = listing.subtrees() if grammar.actions else ()
    if any(part.role == OUTCOME for subtree in subtrees for part in subtree[1:]):
        return False
    is_proven = not any(part.reads for part in parts if part.meaning)
    if is_elementwise or (is_proven and survey.takes_scalars and not survey.on_columns):
        return True
    conditionals = [part for part in parts if part.role in CONDITIONALS]
    return parts[0] in conditionals and all(hands_on(part, grammar) for part in conditionals)


def _statements(lines: Sequence[Line], python: _RowPython) -> Iterator[str]:
    for line in lines:
        indent = "    " if line.condition else ""
        if line.condition:
            yield f"if {python.text(line.condition)}:"
        if line.inner:
            yield from (indent + statement for statement in _statements(line.inner, python))
        else:
            yield f"{indent}return {python.text(line.outcome)}"


def _as_calls(parts: list[Part], imports: set[str]) -> tuple[str, list[str]]:
    """One expression, with a line for each rule of its chain, and the names that it uses."""
    names: dict[str, None] = {}
    stack: list[tuple[str, int]] = []
    for part in reversed(parts):
        operands = [stack.pop() for _ in range(part.arity)]
        texts, height = [text for text, _ in operands], max([-1, *(h for _, h in operands)]) + 1
        if height > COMPILABLE_HEIGHT:
            raise Unwritable("it is nested more deeply than Python allows")
        if part.role in CONDITIONALS and operands[-1][1] > 1:
            texts[-2:] = [f"{texts[-2]},\n       {texts[-1]}"]
        if part.meaning or part.is_name:
            names[part.text] = None
            stack.append(
                (f"{part.text}({', '.join(texts)})" if part.meaning else part.text, height)
            )
        else:
            stack.append((literal_source(literal_value(part.node), imports), 0))
    if not all(name.isidentifier() for name in names):
        raise Unwritable("the name of a terminal or a primitive is not an identifier")
    term = parts[0].meaning and parts[0].meaning.term
    # For one row, np.where gives an array of no dimensions.
    return f"return {stack[0][0]}{'[()]' if term and term.head == WHERE else ''}", list(names)
