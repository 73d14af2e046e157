"""Find the places where rules stand, or can, when that is not only the root."""

from typing import NamedTuple

from .._logic.grammar import Grammar, check_shape
from .._logic.parts import BRANCH, OPERATORS, Part, Subtree, subtree_end
from .._rules.limits import Limits
from .._rules.syntax import Syntax
from .chance import Rng, pick

# How often an operator takes the tree as a whole, if its root can hold rules, and if not.
_WHOLE_WITH_RULES, _WHOLE_WITHOUT = 0.7, 0.15


class Site(NamedTuple):
    """A subtree that the operators treat as a tree of its own, such as an operand of a sum."""

    start: int
    syntax: Syntax
    depth: int
    operand: int  # which one of its parent's it is
    is_inner: bool  # whether it lies within another site

    def cut_out(self, tree: Subtree, limits: Limits) -> tuple[Subtree, Limits]:
        """Its subtree, and the room that the rest of the tree leaves it."""
        subtree = tree[self.start : subtree_end(tree, self.start)]
        length = limits.length - (len(tree) - len(subtree))
        return subtree, Limits(max(length, 1), max(limits.height - self.depth, 0))

    def pasted(self, tree: Subtree, subtree: Subtree) -> Subtree:
        return tree[: self.start] + subtree + tree[subtree_end(tree, self.start) :]


def pick_site(tree: Subtree, root: Syntax, rng: Rng) -> Site | None:
    """The site to work on, or None for the tree as a whole."""
    if root.has_rules and not root.holds_rules_below:
        return None
    if rng.random() < (_WHOLE_WITH_RULES if root.has_rules else _WHOLE_WITHOUT):
        return None
    sites = sites_of(tree, root.grammar, root.grammar.pset.ret)
    if not sites:
        return None
    is_inner = root.has_rules or rng.random() < 0.5
    return pick([site for site in sites if site.is_inner == is_inner] or sites, rng)


def pick_counterpart(site: Site, tree: Subtree, rng: Rng) -> Site | None:
    """A site of the same type in another tree: if there is one, in the same kind of place."""
    grammar = site.syntax.grammar
    alike = [
        each for each in sites_of(tree, grammar, grammar.pset.ret) if each.syntax is site.syntax
    ]
    place = site.operand, site.is_inner
    same = [each for each in alike if (each.operand, each.is_inner) == place]
    return pick(same or alike, rng) if alike else None


def sites_of(tree: Subtree, grammar: Grammar, root_type: type) -> list[Site]:
    """The outermost slots that can hold rules, and the slots within those that do."""
    check_shape(tree)
    sites = []
    # For each open slot: its type, or None if it is part of the rules above; and as for a Site.
    slots: list[tuple[type | None, int, int, bool]] = [(root_type, 0, 0, False)]
    for start, part in enumerate(tree):
        slot, depth, operand, is_inner = slots.pop()
        if is_inner and not part.arity:
            continue
        is_logic = part.role in OPERATORS
        if slot:
            syntax = _syntax(grammar, grammar.region_type(part), slot) if is_logic else None
            is_logic = syntax is not None
            if not is_logic and not is_inner:
                syntax = _syntax(grammar, slot, slot)
            if syntax:
                sites.append(Site(start, syntax, depth, operand, is_inner))
                is_inner = True
        opaque = _opaque_operands(part) if is_logic else part.arity
        for index in reversed(range(part.arity)):
            slot = part.node.args[index] if index < opaque else None
            slots.append((slot, depth + 1, index, is_inner))
    return sites


def _opaque_operands(logic: Part) -> int:
    """How many first operands of a gate or a conditional are no part of its rules."""
    return logic.arity - 2 if logic.role == BRANCH else 0


def _syntax(grammar: Grammar, type_: type, slot: type) -> Syntax | None:
    """That of rules which give a ``type_``, if there are any and they fit the slot."""
    syntax = grammar.tool(Syntax, type_)
    return syntax if syntax.has_rules and issubclass(type_, slot) else None
