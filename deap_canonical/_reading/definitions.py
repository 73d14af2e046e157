"""Source for a set's primitives and constants that runs without the user's script."""

import ast
import builtins
import contextlib
import functools
import inspect
import math
import sys
import textwrap
import types
from typing import Any

import numpy as np

from .._logic.effects import EFFECT
from .._logic.grammar import Grammar
from .._logic.survey import is_adf
from .._logic.tracing import ARGUMENT, CALL, CHOICE, CONSTANT, KEYWORD, MASKED, WHERE, Term, codes

_LIBRARIES = ("builtins", "operator", "math", "numpy", "pandas", "scipy.special")


class Unwritable(Exception):
    """There is no source for something that the module needs. The message says what."""


def literal_source(value: Any, imports: set[str]) -> str:
    """An expression for a value, of the same type. The modules that it needs join ``imports``."""
    if isinstance(value, np.number | np.bool_ | np.str_) and type(value.item()) is not type(value):
        imports.add("numpy")
        kind = "bool_" if isinstance(value, np.bool_) else type(value).__name__
        return f"numpy.{kind}({literal_source(value.item(), imports)})"
    if type(value) is float and not math.isfinite(value):
        imports.add("math")
        return "math.nan" if math.isnan(value) else "math.inf" if value > 0 else "-math.inf"
    with contextlib.suppress(ValueError, SyntaxError, TypeError):
        read = ast.literal_eval(repr(value))
        if type(read) is type(value) and read == value:
            return repr(value)
    raise Unwritable(f"the constant {value!r:.60} has no literal")


def definition(name: str, grammar: Grammar, imports: set[str]) -> str | None:
    """Source that binds a name of the set, or None if the caller must pass it."""
    pset, meanings = grammar.pset, {m.node.name: m for m in grammar.survey.meanings}
    if name in meanings and is_adf(pset, name):
        return None
    value = pset.context[name]
    if library := _library_of(value):
        alias = f" as {name}" if name != value.__name__ else ""
        return f"from {library} import {value.__name__}{alias}"
    if inspect.isfunction(value) and (source := _own_source(value, name, grammar)):
        return source
    with contextlib.suppress(Unwritable):
        needed: set[str] = set()
        meaning = meanings.get(name)
        if not meaning:
            source = f"{name} = {literal_source(value, needed)}"
        elif meaning.term and meaning.mark != EFFECT:
            parameters = ", ".join(f"a{index}" for index in range(meaning.node.arity))
            source = f"\n\ndef {name}({parameters}):\n    return {_traced(meaning.term, needed)}\n"
        else:
            return None
        imports |= needed
        return source
    return None


def _library_of(value: Any) -> str | None:
    name = getattr(value, "__name__", None) if callable(value) else None
    loaded = (each for each in _LIBRARIES if each in sys.modules and name)
    return next((each for each in loaded if vars(sys.modules[each]).get(name or "") is value), None)


def _traced(term: Term, imports: set[str]) -> str:
    """What a primitive computes, for one without source of its own, such as a lambda."""
    head, operands = term
    if head == CONSTANT and isinstance(operands[0], type):
        imports.add("builtins")
        return f"builtins.{operands[0].__name__}"
    if head in (ARGUMENT, CONSTANT):
        return f"a{operands[0]}" if head == ARGUMENT else literal_source(operands[0], imports)
    texts = [_traced(operand, imports) for operand in operands]
    if head == CHOICE:
        return f"({texts[1]} if {texts[0]} else {texts[2]})"
    if head == MASKED:
        return f"{texts[1]}.where({texts[0]}, {texts[2]})"
    if head == CALL:
        return f"{texts[0]}({', '.join(texts[1:])})"
    if head == KEYWORD:
        return f"{operands[0].operands[0]}={texts[1]}"
    if head is getattr:
        return f"{texts[0]}.{operands[1].operands[0]}"
    function = np.where if head == WHERE else head
    if not (library := _library_of(function)):
        raise Unwritable
    imports.add(library)
    return f"{library}.{function.__name__}({', '.join(texts)})"


def _own_source(function: types.FunctionType, name: str, grammar: Grammar) -> str | None:
    """The source of a function that needs nothing but libraries and builtins."""
    pset, own_name, parsed = grammar.pset, function.__name__, _parsed(function)
    taken = {*pset.context, *pset.arguments}
    if not parsed or (name != own_name and own_name in {*taken, *vars(builtins)}):
        return None
    source, used = parsed
    lines = []
    for each in sorted(used - {own_name}):
        value = function.__globals__.get(each, vars(builtins).get(each))
        if each in pset.context and pset.context[each] is not value:
            return None
        if each in function.__globals__:
            if not inspect.ismodule(value) or value.__name__.split(".")[0] not in _installed():
                return None
            alias = f" as {each}" if each != value.__name__ else ""
            lines.append(f"import {value.__name__}{alias}\n")
    alias = "" if name == own_name else f"\n\n{name} = {own_name}\n"
    return f"{''.join(lines)}\n\n{source}\n{alias}"


def _installed() -> set[str]:
    return {*sys.stdlib_module_names, *(each.split(".")[0] for each in _LIBRARIES)}


@functools.lru_cache(maxsize=256)
def _parsed(function: types.FunctionType) -> tuple[str, frozenset[str]] | None:
    """A plain function's source without annotations, and the outside names that it uses."""
    if function.__closure__ or vars(function):  # a wrapper would show the wrapped source
        return None
    try:
        node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
        lines, _ = inspect.findsource(function)
        on_disk = compile("".join(lines), function.__code__.co_filename, "exec", dont_inherit=True)
    except (OSError, SyntaxError, IndexError):
        return None
    if function.__code__ not in codes(on_disk):  # the file was edited after it was imported
        return None
    if not isinstance(node, ast.FunctionDef) or node.name != function.__name__:
        return None
    defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    if node.decorator_list or not all(isinstance(default, ast.Constant) for default in defaults):
        return None
    node.returns = None
    for each in ast.walk(node):
        if isinstance(each, ast.Global):
            return None
        if isinstance(each, ast.arg):
            each.annotation = None
    used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    return ast.unparse(node), frozenset(used - set(function.__code__.co_varnames))
