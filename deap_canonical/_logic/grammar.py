"""A set as parts with roles: what the later stages work from."""

import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from deap import gp

from .gates import IF
from .inputs import Cases, Samples
from .known import as_bit
from .parts import (
    BRANCH,
    CONDITIONALS,
    CONNECTIVES,
    FALSE,
    OUTCOME,
    TEST,
    TRUE,
    VARIABLE,
    Node,
    Part,
    Subtree,
    as_test,
    is_named,
    literal_value,
)
from .survey import Survey

Tool = TypeVar("Tool")

_MOST_NODES_MET = 50_000


class Grammar:
    """One reading of a set: the ``roles`` of its primitives, with Boolean conditions or not."""

    def __init__(
        self,
        survey: Survey,
        roles: Sequence[str],
        boolean: bool,
        cases: Cases | None,
        samples: Samples | None,
        runs_closures: bool = False,
    ) -> None:
        self.survey, self.boolean, self.cases, self.samples = survey, boolean, cases, samples
        self.pset, self.truth_type = survey.pset, survey.truth_type
        self.actions, self.holds_truth = survey.options.actions, survey.holds_truth
        self.primitives = [
            Part(role, meaning.node.arity, meaning.node, meaning=meaning)
            for meaning, role in zip(survey.meanings, roles)
        ]
        self.ephemerals = [t for t in survey.terminals if isinstance(t, gp.MetaEphemeral)]
        self.terminals = [
            self._terminal(t) for t in survey.terminals if not isinstance(t, gp.MetaEphemeral)
        ]
        parts = self.primitives + self.terminals
        self.deferring = {part for part in parts if survey.defers(part.node, part.meaning)}
        for part in self.deferring:
            part.acts = runs_closures or (part.acts and bool(part.meaning))
        self.by_id = {id(part.node): part for part in parts}
        self._by_key = {_key(part.node): part for part in parts}
        self._literals: dict[type, Any] = defaultdict(weakref.WeakValueDictionary)
        self._met, self._kept_alive = dict(self.by_id), list[Node]()
        self._tools: dict[tuple[Any, ...], Any] = {}

        default = survey.options.default
        self.default = next((t for t in self.terminals if t.node.name == default), None)
        self.conditionals = {p.node.args[-1]: p for p in reversed(self.primitives) if p.role == IF}
        # The parts that conditions are written with, by role.
        self.symbols = {
            part.role: part
            for part in reversed(parts)
            if (part.gate and self.region_type(part) is self.truth_type)
            or (part.role in (TRUE, FALSE) and self.holds_truth(part.node.ret))
        }
        # Then a tree is one piece of logic, with nothing opaque to fold away.
        self.all_logic = (
            self.is_boolean(self.pset.ret)
            and all(p.gate and self.region_type(p) is self.truth_type for p in self.primitives)
            and not any(part.acts for part in parts)
        )
        self.inputs = [part for part in self.terminals if part.is_input]
        # A gate may return a subclass of the type that it works on.
        self._wider = {
            part.node.ret: self.region_type(part)
            for part in self.primitives
            if (part.gate or part.role == BRANCH)
            and issubclass(self.region_type(part), self.pset.ret)
        }

    def is_boolean(self, type_: type) -> bool:
        return self.boolean and type_ is self.truth_type

    def region_type(self, part: Part) -> type:
        """The type of the values that a gate or a conditional chooses between."""
        return self.truth_type if part.role in CONNECTIVES else part.node.args[-1]

    def continues(self, part: Part, type_: type, in_condition: bool) -> bool:
        """Whether a node is logic where it stands, among rules that give a ``type_``."""
        role = part.role
        if role in CONNECTIVES:
            return in_condition or self.is_boolean(type_)
        if role in CONDITIONALS and in_condition:
            gives_truth = self.region_type(part) is self.truth_type
            return gives_truth and (role == IF or type_ is self.truth_type)
        return role in CONDITIONALS and self.region_type(part) is type_

    def tool(self, make: Callable[..., Tool], *arguments: Any) -> Tool:
        """``make(self, *arguments)``, made once: how later stages keep what they derive."""
        key = make, *arguments
        if key not in self._tools:
            self._tools[key] = make(self, *arguments)
        return self._tools[key]

    def rule_type(self, tree: gp.PrimitiveTree) -> type:
        """The type of the values that a tree's outermost rules give."""
        if not isinstance(tree, gp.PrimitiveTree):
            raise TypeError(
                f"expected a gp.PrimitiveTree, got {type(tree).__name__}; "
                "give an individual with ADFs one tree at a time"
            )
        if not tree:
            raise ValueError("the tree is empty")
        type_ = tree[0].ret if len(tree) > 1 else self.pset.ret
        return self._wider.get(type_, type_)

    def part(self, node: Node, literals: Any = None) -> Part:
        """The part of a node that may be a copy of the set's own, or a literal."""
        part = self.by_id.get(id(node)) or self._by_key.get(key := _key(node))
        if part:
            return part
        if not isinstance(node, gp.Terminal) or is_named(node):
            raise ValueError(f"the tree has {node.name}, which is not in this Logic's set")
        part = self._terminal(node)
        if part.role == TEST and self.survey.options.boolean and self.holds_truth(node.ret):
            raise ValueError(f"the tree has {node.value!r} where a Boolean value belongs")
        return part if literals is None else literals.setdefault(key, part)

    def parts(self, nodes: Sequence[Node], literals: Any = None) -> list[Part]:
        known = self.by_id.get
        parts = [known(id(node)) or self.part(node, literals) for node in nodes]
        check_shape(parts)
        return parts

    def subtree(self, nodes: Sequence[Node]) -> Subtree:
        """``parts`` for breeding, which meets the same nodes again and again, as clones share them.

        The shape is left to the caller to check.
        """
        parts: Any = tuple(map(self._met.get, map(id, nodes)))
        return parts if all(parts) else tuple([p or self.meet(n) for p, n in zip(parts, nodes)])

    def meet(self, node: Node) -> Part:
        """``part`` for breeding."""
        if len(self._kept_alive) > _MOST_NODES_MET:
            self._met, self._kept_alive = dict(self.by_id), []
        # Equal literals share a part, unless they come from different generators.
        self._met[id(node)] = part = self.part(node, self._literals[type(node)])
        self._kept_alive.append(node)  # or another node could get its id
        return part

    def literal(self, value: Any, type_: type) -> gp.Terminal:
        """A constant for a slot: as one of the set's ephemerals, if it has any of that type."""
        for ephemeral in self.ephemerals:
            if ephemeral.ret is type_:
                return drawn_as(ephemeral, value)
        node = gp.Terminal(value, False, type_)
        node.name = repr(value)  # or the category 'neg' would pass for the primitive of that name
        return node

    def constant(self, value: Any, type_: type) -> Part:
        """The part of a new ``literal``. A whole number becomes a float where one belongs."""
        if type_ is float and isinstance(value, int) and abs(value) <= 2**53:
            value = float(value)  # or from_string would refuse the tree
        return self.meet(self.literal(value, type_))

    def value_of(self, terminal: Part) -> Any:
        """The value that a literal or a named terminal has now."""
        return (
            self.pset.context.get(terminal.text) if terminal.value is VARIABLE else terminal.value
        )

    def cases_for(self, tests: Iterable[Part]) -> Cases | None:
        """The user's cases, unless a test reads state or fails, so that they cannot settle it."""
        cases = self.cases
        tested = (as_test(part) for part in tests if part.role in (TEST, BRANCH))
        return cases if cases and all(cases.passing(test) is not None for test in tested) else None

    def _terminal(self, node: Node) -> Part:
        if node.name in self.actions:
            return Part(OUTCOME, 0, node)
        value = literal_value(node)
        if value is VARIABLE and node.value in self.survey.constants:
            value = self.pset.context[node.value]
        part = Part({None: TEST, True: TRUE, False: FALSE}[as_bit(value)], 0, node, value=value)
        if value is VARIABLE:
            part.is_input = node.value in self.pset.arguments
            part.reads = not part.is_input
            # A name such as "sensor()" is code, which gp.compile runs.
            acts = self.survey.options.acts(node)
            part.acts = part.reads and (not node.value.isidentifier() if acts is None else acts)
        return part


def drawn_as(ephemeral: gp.MetaEphemeral, value: Any) -> gp.Terminal:
    node = object.__new__(ephemeral)  # its constructor would draw
    node.value = value
    return node


def check_shape(parts: Sequence[Part]) -> None:
    if sum([part.arity for part in parts]) != len(parts) - 1:
        raise ValueError("the tree is malformed: its nodes do not match their arities")


def _key(node: Node) -> tuple[Any, ...]:
    """What stays the same when a node is pickled, or its argument renamed."""
    if isinstance(node, gp.Primitive):
        return node.name, node.ret, tuple(node.args)
    if not isinstance(node, gp.Terminal):
        raise TypeError(f"a tree holds DEAP's primitives and terminals, got {node!r}")
    return (node.name, node.ret, True) if is_named(node) else (repr(node.value), node.ret, False)
