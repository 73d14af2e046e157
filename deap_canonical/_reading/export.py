"""A listing as a Python module that gives the tree's answers."""

import keyword
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from deap import gp

from deap_mhc._shared.options import COMPILABLE_HEIGHT

from .._form.watchers import hands_on
from .._logic.grammar import Grammar
from .._logic.parts import CONDITIONALS, Part, is_named
from .._logic.tracing import WHERE
from .definitions import Unwritable, definition, literal_source
from .infix import Infix
from .shortest import Listing, wholes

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

    def source(self, name: str) -> str:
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


def program_of(
    listing: Listing,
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
            infix = Infix(grammar, lambda value: literal_source(value, imports))
            body, names = "\n".join(_statements(listing, infix)), list(infix.names)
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
    listing: Listing, parts: list[Part], grammar: Grammar, is_elementwise: bool
) -> bool:
    """Whether Python's ``if`` does what the tree's logic does."""
    survey = grammar.survey
    # Python would skip an effect in an arm not taken. A declared role may be a lazy one.
    if any(part.acts or survey.options.declared_role(part.node) for part in parts):
        return False
    if any(whole.acts and whole.children for whole in wholes(listing)) and grammar.actions:
        return False
    is_proven = not any(part.reads for part in parts if part.meaning)
    if is_elementwise or (is_proven and survey.takes_scalars and not survey.on_columns):
        return True
    conditionals = [part for part in parts if part.role in CONDITIONALS]
    return parts[0] in conditionals and all(hands_on(part, grammar) for part in conditionals)


def _statements(listing: Listing, infix: Infix) -> Iterator[str]:
    for rule in listing:
        indent = "    " if rule.tests else ""
        yield from (f"if {infix(test.code)}:" for test in rule.tests)
        if isinstance(rule.outcome, list):
            yield from (indent + line for line in _statements(rule.outcome, infix))
        else:
            yield f"{indent}return {infix(rule.outcome)}"


def _as_calls(parts: list[Part], imports: set[str]) -> tuple[str, list[str]]:
    """One expression, with a line for each rule of its chain, and the names that it uses."""
    names: dict[str, None] = {}
    stack: list[tuple[str, int]] = []
    for part in reversed(parts):
        node, operands = part.node, [stack.pop() for _ in range(part.arity)]
        texts, height = [text for text, _ in operands], max([-1, *(h for _, h in operands)]) + 1
        if height > COMPILABLE_HEIGHT:
            raise Unwritable("it is nested more deeply than Python allows")
        if part.role in CONDITIONALS and operands[-1][1] > 1:
            texts[-2:] = [f"{texts[-2]},\n       {texts[-1]}"]
        if part.meaning or is_named(node):
            names[name := node.name if part.meaning else node.value] = None
            stack.append((f"{name}({', '.join(texts)})" if part.meaning else name, height))
        else:
            stack.append((literal_source(node.value, imports), 0))
    if not all(name.isidentifier() for name in names):
        raise Unwritable("the name of a terminal or a primitive is not an identifier")
    term = parts[0].meaning and parts[0].meaning.term
    # For one row, np.where gives an array of no dimensions.
    return f"return {stack[0][0]}{'[()]' if term and term.head == WHERE else ''}", list(names)
