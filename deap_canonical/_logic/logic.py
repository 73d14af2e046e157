"""The one object that users build from their set, and hand to every operator."""

import copy
import functools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from deap import gp

from .cases import Cases, read_cases
from .effects import EFFECT, READER
from .grammar import Grammar
from .options import read_options, with_dtypes
from .parts import OPAQUE, OUTCOME
from .readings import READ, Readings
from .samples import Samples, read_samples
from .survey import Survey, is_adf
from .wanted import Wanted, read_wanted


class Logic:
    """What the primitives of a set mean. Build it once, after the set is complete.

    Roles are proven from each primitive's code, and names play no part. A primitive that may
    change state is never called. ``print(logic)`` shows what was found.

    :param pset: any ``gp.PrimitiveSet`` or ``gp.PrimitiveSetTyped``. It is never changed.
    :param boolean: whether every value in a condition is 0 or 1. An untyped set with gates
        must say. In a typed set, ``bool`` slots are Boolean wherever that can be proven.
    :param effects: the only primitives that change state; ``()`` says that none does. The
        others may still read state. By default, whatever is not proven harmless is an effect.
    :param roles: roles by primitive name, for what cannot be proven: ``if``, ``and``, ``or``,
        ``not``, ``xor``, ``nand``, ``nor``, or ``branch`` (the last two arguments are then and
        else, and the others make the test). Declaring one promises that the primitive changes
        no state. ``pure`` makes only that promise, and ``effect`` the opposite one.
    :param samples: typical inputs, as a 2-D array, a DataFrame or rows, with one column for each
        argument. They guide variation and are counted in listings.
    :param wanted: the right outcome for each sample: a truth value, or a label that the set has
        as a terminal. ``mutRule`` then repairs samples that a tree gets wrong, and ``cxCanonical``
        donates a rule that is right where the receiver is wrong.
    :param cases: rows of arguments. Rewritten trees are then kept equal on these inputs only.
    :param actions: names of terminals that end the evaluation, even inside a condition.
    :param default: the action meant when a tree reaches none.

    ``calls`` and ``fallbacks`` count, by operator, the trees handled in this process and
    those on which the operator had to give up on rules.

    >>> import operator
    >>> pset = gp.PrimitiveSet("MAIN", 2)
    >>> pset.addPrimitive(operator.and_, 2)
    >>> pset.addPrimitive(max, 2)
    >>> print(Logic(pset, boolean=True))
    Logic of MAIN: Boolean conditions, all inputs
      and_  and
      max   or
    """

    def __init__(
        self,
        pset: gp.PrimitiveSetTyped,
        *,
        boolean: bool | None = None,
        effects: Iterable[str] | None = None,
        roles: Mapping[str, str] | None = None,
        samples: Any = None,
        wanted: Any = None,
        cases: Iterable[Sequence[Any]] | None = None,
        actions: Iterable[str] = (),
        default: str | None = None,
    ) -> None:
        if not isinstance(pset, gp.PrimitiveSetTyped):
            raise TypeError(f"pset must be a DEAP primitive set, got {type(pset).__name__}")
        self.pset = pset
        self.calls: Counter[str] = Counter()
        self.fallbacks: Counter[str] = Counter()
        options = read_options(pset, boolean, roles, effects, actions, default)
        self._cases = None if cases is None else read_cases(pset, cases)
        self._options = with_dtypes(options, samples, self._cases)
        self._samples = None if samples is None else read_samples(pset, samples)
        self._wanted = None if wanted is None else read_wanted(wanted, self._samples)
        self._rebound: set[str] = set()
        self._check_cases(self._grammar)
        if wanted is not None:
            self._grammar.tool(Wanted)  # refuses an outcome that the set cannot produce

    @functools.cached_property
    def _readings(self) -> Readings:
        survey = Survey(self.pset, self._options, self._rebound)
        cases = None if self._cases is None else Cases(self.pset, self._cases, survey.takes_columns)
        samples = Samples(survey, self._samples, self._wanted) if self._samples else None
        return Readings(survey, cases, samples)

    @property
    def _grammar(self) -> Grammar:
        return self._readings.varying

    def _check_cases(self, grammar: Grammar) -> None:
        if not grammar.cases:
            return
        if any(is_adf(self.pset, part.node.name) for part in grammar.primitives):
            raise ValueError("cases= cannot be used with ADFs, whose bodies differ by individual")
        for part in grammar.case_arguments() if grammar.boolean else ():
            if part.node.name not in grammar.survey.doubted:
                grammar.cases.check_bits(part.node.value)

    def __getstate__(self) -> dict[str, Any]:
        """Proofs are about this process's objects, so another process makes its own."""
        state = {name: value for name, value in vars(self).items() if name != "_readings"}
        if not isinstance(self.pset.ins, list | tuple):
            state["pset"] = copy.copy(self.pset)  # Python 3.14 cannot pickle itertools.repeat
            state["pset"].ins = [self.pset.mapping[name].ret for name in self.pset.arguments]
        return state

    @property
    def primitives(self) -> list[tuple[str, str]]:
        """The name and the role of each primitive, as ``print(logic)`` shows them."""
        readings, found = readings_of(self), []
        for part, meaning in zip(readings.varying.primitives, readings.survey.meanings):
            role = part.role
            if role == OPAQUE:
                role = readings.role(meaning, READ, readings.survey.boolean)
            if part.acts:
                role = EFFECT if role == OPAQUE else f"{role}, {EFFECT}"
            found.append((part.node.name, role))
        return found

    def __repr__(self) -> str:
        rows, grammar = self.primitives, self._grammar
        for part in grammar.terminals:
            if part.role == OUTCOME:
                role = "default action" if part is grammar.default else "action"
                rows.append((part.node.name, role))
        width = max(len(name) for name, _ in rows)
        values = "Boolean conditions" if grammar.boolean else "conditions of any value"
        inputs = f"{grammar.cases.count} cases" if grammar.cases else "all inputs"
        inputs += f", {grammar.samples.count} samples" if grammar.samples else ""
        lines = [f"Logic of {self.pset.name}: {values}, {inputs}"]
        lines += [f"  {name:{width}}  {role}" for name, role in rows]
        if readers := [m.node.name for m in grammar.survey.meanings if m.mark == READER]:
            lines.append(f"These may read state, and are never run early: {', '.join(readers)}")
        for name, count in self.fallbacks.items():
            lines.append(f"{name} fell back on {count} of {self.calls[name]} trees")
        return "\n".join(lines)


def grammar_of(logic: Logic) -> Grammar:
    """The grammar for variation, which changes behaviour on purpose and so needs no proof."""
    if not isinstance(logic, Logic):
        raise TypeError(f"logic must be a Logic, as in Logic(pset), got {type(logic).__name__}")
    return logic._readings.varying


def readings_of(logic: Logic) -> Readings:
    """The grammars for exact work, made anew if the script has rebound what a proof relied on."""
    if rebound := grammar_of(logic).survey.newly_rebound():
        logic._rebound |= rebound
        del logic._readings
    return logic._readings
