"""The smallest equal tree that we can find, and whether two trees are equal."""

from deap import gp

from .._logic.grammar import Grammar
from .._logic.logic import Logic, readings_of
from .._logic.parts import Node, Part, nodes_of, unfold
from .._logic.readings import READ, REWRITE
from .._rules.limits import Limits, overwrite
from .._rules.regions import Atoms, rewrite_regions
from .._rules.rule_list import TooLarge
from .._rules.syntax import Syntax
from .constants import fold_constants
from .meaning import parse
from .smallest_tree import smallest_region
from .space import space_of

# Shorter logic can leave constants to fold, and folding them can settle more logic.
_MOST_PASSES = 6


def simplify(tree: gp.PrimitiveTree, *, logic: Logic) -> gp.PrimitiveTree:
    """A new tree that behaves alike and is never larger, with no valid fitness.

    It is short, but not proven to be the shortest.

    >>> import operator
    >>> pset = gp.PrimitiveSetTyped("MAIN", [float], bool, "x")
    >>> pset.addPrimitive(operator.and_, [bool, bool], bool)
    >>> pset.addPrimitive(operator.lt, [float, float], bool)
    >>> tree = gp.PrimitiveTree.from_string("and_(lt(x0, 1.0), lt(x0, 2.0))", pset)
    >>> print(simplify(tree, logic=Logic(pset)))
    lt(x0, 1.0)
    """
    readings = readings_of(logic)
    grammar = readings.exact(REWRITE, tree)
    nodes = nodes_of(simplified_parts(tree, grammar, {}, grammar.rule_type(tree), with_root=True))
    simple = gp.PrimitiveTree.__deepcopy__(tree, {})
    if Limits(len(tree), None).allow(nodes, tree) and not readings.lacking_columns(nodes):
        overwrite(simple, nodes)
    if getattr(getattr(simple, "fitness", None), "valid", False):
        del simple.fitness.values
    return simple


def equivalent(a: gp.PrimitiveTree, b: gp.PrimitiveTree, *, logic: Logic) -> bool:
    """Whether two trees are sure to behave alike.

    False can also mean that they differ inside opaque subtrees, as ``x + y`` and ``y + x`` do, or
    are too large to judge.

    >>> import operator
    >>> pset = gp.PrimitiveSetTyped("MAIN", [float, float], bool, "x")
    >>> pset.addPrimitive(operator.not_, [bool], bool)
    >>> for comparison in (operator.lt, operator.gt, operator.ge):
    ...     pset.addPrimitive(comparison, [float, float], bool)
    >>> less, *others = (
    ...     gp.PrimitiveTree.from_string(text, pset)
    ...     for text in ("lt(x0, x1)", "gt(x1, x0)", "not_(ge(x0, x1))")
    ... )
    >>> [equivalent(less, other, logic=Logic(pset)) for other in others]  # NaN tells the last apart
    [True, False]
    """
    grammar = readings_of(logic).exact(READ, a, b)
    atoms: Atoms = {}
    types = grammar.rule_type(a), grammar.rule_type(b)
    if types[0] is not types[1]:
        types = a[0].ret, b[0].ret
    type_ = next((t for t in types if all(issubclass(each, t) for each in types)), grammar.pset.ret)
    first, second = (simplified_parts(tree, grammar, atoms, type_) for tree in (a, b))
    if first == second:
        return True
    try:
        space = space_of(first + second, grammar)
        tables = [parse(parts, space).table(space, grammar.default) for parts in (first, second)]
    except TooLarge:
        return False
    return tables[0] == tables[1]


def simplified_parts(
    nodes: list[Node], grammar: Grammar, atoms: Atoms, type_: type, with_root: bool = False
) -> list[Part]:
    """A tree's outermost region, with all inside its opaque parts simplified."""

    def rewrite(parts: list[Part], type_: type, is_root: bool) -> list[Part]:
        if is_root and not with_root:
            return parts
        return smallest_region(parts, grammar.tool(Syntax, type_), is_root)

    flat = grammar.parts(nodes, atoms)
    if grammar.all_logic:
        return rewrite_regions(flat, grammar, rewrite, atoms, type_)
    flat = fold_constants(flat, grammar, atoms)
    for _ in range(_MOST_PASSES):
        parts = rewrite_regions(flat, grammar, rewrite, atoms, type_)
        # Only logic inside an opaque part can have left it with constants to fold.
        if not grammar.tool(Syntax, type_).holds_rules_below:
            break
        written = unfold(parts)
        flat = fold_constants(written, grammar, atoms)
        if len(flat) == len(written):
            break
    return parts
