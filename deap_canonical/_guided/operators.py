"""What ``mutRule`` and ``cxCanonical`` do when their Logic has wanted outcomes.

Both return False, and change nothing, if the unguided operator is to do the work.
"""

from collections.abc import Callable

from deap import gp

from .._form.limits import Limits, overwrite
from .._logic.grammar import Grammar
from .._logic.logic import Logic, grammar_of
from .._logic.parts import Node
from .._rule import CannotSpell, TooLarge
from .._variation.grow import Rng, pick
from .bank import Bank
from .edits import Editor
from .guide import Guide
from .judge import CannotRun
from .ledger import Condition, Ledger, Subtree
from .workbench import Rules

_Edit = Callable[[Editor], Rules]

_ATTEMPTS = 6
_UNGUIDED_SHARE = 0.25
_DESCENT = 0.8
_SHARES: dict[_Edit, int] = {
    Editor.cover: 6,
    Editor.imitate: 4,
    Editor.absorb: 4,
    Editor.replace: 3,
    Editor.regrow: 3,
    Editor.refit: 2,
    Editor.factor: 2,
    Editor.sharpen: 1,
    Editor.reaim: 1,
    Editor.widen: 1,
    Editor.drop: 1,
    Editor.move: 1,
}
_EDITS = [edit for edit, share in _SHARES.items() for _ in range(share)]


def has_wanted(grammar: Grammar) -> bool:
    return grammar.samples is not None and grammar.samples.wanted is not None


def count_errors(tree: gp.PrimitiveTree, *, logic: Logic) -> int:
    """The number of samples on which a tree misses the ``wanted`` outcome.

    It is much faster than ``gp.compile``. Raises ValueError if the tree uses state or fails.

    >>> import operator
    >>> pset = gp.PrimitiveSet("MAIN", 2, "x")
    >>> pset.addPrimitive(operator.and_, 2)
    >>> pset.addPrimitive(operator.or_, 2)
    >>> logic = Logic(pset, boolean=True, samples=[[0, 1], [1, 0], [1, 1]], wanted=[1, 1, 1])
    >>> count_errors(gp.PrimitiveTree.from_string("and_(x0, x1)", pset), logic=logic)
    2
    """
    grammar = grammar_of(logic)
    if not has_wanted(grammar):
        raise ValueError("count_errors needs a Logic with samples= and wanted=")
    grammar.rule_type(tree)
    try:
        return grammar.tool(Guide).read(tree).wrong.bit_count()
    except CannotRun:
        raise ValueError("the tree uses state, or fails on a sample, so it cannot be run") from None


def repair(tree: gp.PrimitiveTree, logic: Logic, limits: Limits, rng: Rng) -> bool:
    """Make one edit, most often for the sake of a sample that the tree gets wrong."""
    if not has_wanted(grammar := grammar_of(logic)):
        return False
    guide = grammar.tool(Guide)
    if guide.has_more and rng.random() < _UNGUIDED_SHARE:
        return False
    if not (ledger := _read(tree, guide)):
        return False
    for _ in range(_ATTEMPTS):
        row = grammar.tool(Bank).draw_row(ledger.wrong, rng) if ledger.wrong else None
        try:
            rules = _edited(guide, ledger, row, pick(_EDITS, rng), rng)
            nodes = guide.fitted(rules, tree, limits)
        except (CannotSpell, TooLarge):
            continue
        if _differs(nodes, tree):
            overwrite(tree, nodes)
            logic.calls["mutRule"] += 1
            return True
    return False


def exchange_repairs(
    ind1: gp.PrimitiveTree, ind2: gp.PrimitiveTree, logic: Logic, limits: Limits, rng: Rng
) -> bool:
    """Give each tree the other's rule for a sample that only the other gets right."""
    if not has_wanted(grammar := grammar_of(logic)):
        return False
    guide = grammar.tool(Guide)
    one, two = _read(ind1, guide), _read(ind2, guide)
    if not one or not two:
        return False
    for tree, receiver, donor in ((ind1, one, two), (ind2, two, one)):
        if lacking := donor.right & receiver.wrong:
            row = grammar.tool(Bank).draw_row(lacking, rng)
            try:
                rules = _edited(guide, receiver, row, _donation(guide, donor, row), rng, descent=1)
                overwrite(tree, guide.fitted(rules, tree, limits))
            except (CannotSpell, TooLarge):
                continue
    logic.calls["cxCanonical"] += 1
    return True


def _read(tree: gp.PrimitiveTree, guide: Guide) -> Ledger | None:
    guide.grammar.rule_type(tree)
    try:
        return guide.read(tree) if issubclass(tree[0].ret, guide.wanted.type_) else None
    except CannotRun:
        return None


def _differs(nodes: list[Node], tree: gp.PrimitiveTree) -> bool:
    # Comparing identity first spares most calls of DEAP's slow node equality.
    return len(nodes) != len(tree) or any(a is not b and a != b for a, b in zip(nodes, tree))


def _edited(
    guide: Guide, ledger: Ledger, row: int | None, edit: _Edit, rng: Rng, descent: float = _DESCENT
) -> Rules:
    """The edited rules. Where conditionals nest, the edit may be to a list inside an outcome."""
    form, above = guide.form, []
    while not form.conjoins and len(ledger.rules) > 1 and rng.random() < descent:
        index = pick(range(len(ledger.rules)), rng) if row is None else ledger.decider(row)
        rule = ledger.rules[index]
        above.append((ledger.rules, index))
        ledger = Ledger(guide.read(rule.outcome.nodes).rules, rule.holds & ledger.reaching[index])
    rules = edit(Editor(guide, ledger, row, rng))
    for outer, index in reversed(above):
        holder = form.rule(outer[index].tests, guide.outcome(form.write(rules)))
        rules = [*outer[:index], holder, *outer[index + 1 :]]
    return rules


def _donation(guide: Guide, donor: Ledger, row: int) -> _Edit:
    """The rule that decides a sample. Where conditionals nest, it is the whole path to a leaf."""
    index = donor.decider(row)
    tests: list[Condition] = donor.rules[index].tests
    outcome: Subtree = donor.rules[index].outcome
    if not guide.form.conjoins:
        tests = []
        while len(donor.rules) > 1:
            index = donor.decider(row)
            tests += [rule.tests[0].negated() for rule in donor.rules[:index]]
            tests += donor.rules[index].tests
            outcome = donor.rules[index].outcome
            donor = guide.read(outcome.nodes)
    return lambda editor: editor.receive(tests, outcome)
