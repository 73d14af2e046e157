"""Find the places where rules stand, or can, when that is not only the root."""

from typing import NamedTuple

from .._form.limits import Limits
from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, OPERATORS, Node, Part, subtree_end
from .codebook import Codebook
from .grow import Rng, pick
from .shape import check_shape

# How often an operator takes the tree as a whole, if its root can hold rules, and if not.
_WHOLE_WITH_RULES, _WHOLE_WITHOUT = 0.7, 0.15


class Site(NamedTuple):
    """A subtree that the operators treat as a tree of its own, such as an operand of a sum."""

    start: int
    book: Codebook
    depth: int
    operand: int  # which one of its parent's it is
    is_inner: bool  # whether it lies within another site

    def cut_out(self, tree: list[Node], limits: Limits) -> tuple[list[Node], Limits]:
        """A copy of its nodes, and the room that the rest of the tree leaves them."""
        nodes = tree[self.start : subtree_end(tree, self.start)]
        length = limits.length - (len(tree) - len(nodes))
        return nodes, Limits(max(length, 1), max(limits.height - self.depth, 0))

    def paste(self, tree: list[Node], nodes: list[Node]) -> None:
        list.__setitem__(tree, slice(self.start, subtree_end(tree, self.start)), nodes)


def pick_site(tree: list[Node], root: Codebook, rng: Rng) -> Site | None:
    """The site to work on, or None for the tree as a whole."""
    if rng.random() < (_WHOLE_WITH_RULES if root.has_rules else _WHOLE_WITHOUT):
        return None
    sites = sites_of(tree, root, root.grammar.pset.ret)
    if not sites:
        return None
    is_inner = root.has_rules or rng.random() < 0.5
    return pick([site for site in sites if site.is_inner == is_inner] or sites, rng)


def pick_counterpart(site: Site, tree: list[Node], root: Codebook, rng: Rng) -> Site | None:
    """A site of the same type in another tree: if there is one, in the same kind of place."""
    alike = [each for each in sites_of(tree, root, root.grammar.pset.ret) if each.book is site.book]
    place = site.operand, site.is_inner
    same = [each for each in alike if (each.operand, each.is_inner) == place]
    return pick(same or alike, rng) if alike else None


def sites_of(tree: list[Node], root: Codebook, root_type: type) -> list[Site]:
    """The outermost slots that can hold rules, and the slots within those that do."""
    check_shape(root.encode(tree))
    grammar, sites = root.grammar, []
    # For each open slot: its type, or None if it is part of the rules above; and as for a Site.
    slots: list[tuple[type | None, int, int, bool]] = [(root_type, 0, 0, False)]
    for start, node in enumerate(tree):
        slot, depth, operand, is_inner = slots.pop()
        if is_inner and not node.arity:
            continue
        part = grammar.part(node)
        is_logic = part.role in OPERATORS
        if slot:
            book = _book(grammar, grammar.region_type(part), slot) if is_logic else None
            is_logic = book is not None
            if not is_logic and not is_inner:
                book = _book(grammar, slot, slot)
            if book:
                sites.append(Site(start, book, depth, operand, is_inner))
                is_inner = True
        opaque = _opaque_operands(part) if is_logic else part.arity
        for index in reversed(range(part.arity)):
            slots.append((node.args[index] if index < opaque else None, depth + 1, index, is_inner))
    return sites


def _opaque_operands(logic: Part) -> int:
    """How many first operands of a gate or a conditional are no part of its rules."""
    return logic.arity - 2 if logic.role == BRANCH else 0


def _book(grammar: Grammar, type_: type, slot: type) -> Codebook | None:
    """The codebook for rules that give a ``type_``, if there are any and they fit the slot."""
    book = grammar.tool(Codebook, type_)
    return book if book.has_rules and issubclass(type_, slot) else None
