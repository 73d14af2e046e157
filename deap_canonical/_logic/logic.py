"""The one object that users build from their set, and hand to every operator."""

import copy
import functools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from deap import gp

from .effects import EFFECT, READER
from .given import read_cases, read_samples
from .grammar import Grammar
from .inputs import Cases, Samples
from .options import read_options, with_dtypes
from .parts import OPAQUE, OUTCOME
from .readings import READ, Readings
from .survey import Survey, is_adf
from .wanted import Wanted, read_wanted


class Logic:
    """What the primitives of a set mean. Build it once, after the set is complete.

    :param boolean: Whether every value in a condition is 0 or 1. An untyped set with gates must
        say. With False, ``and_`` and its like are opaque.
    :param effects: The names of the only primitives that change state. By default, all that are not
        proven harmless.
    :param roles: Roles that cannot be proven, by primitive name: ``if``, ``and``, ``or``, ``not``,
        ``xor``, ``nand``, ``nor`` or ``branch`` (its last two arguments are then and else). A role
        promises that the primitive changes no state. ``pure`` promises only that, and ``effect``
        the opposite.
    :param samples: Typical inputs: a 2-D array, a DataFrame or rows, with a column for each
        argument. They guide variation and are counted in listings.
    :param wanted: The right outcome for each sample: a truth value, a label that the set has as a
        terminal, or a number. Formulas fit numbers, and the set then needs no conditional.
    :param cases: The only inputs that can occur, as a DataFrame or the arguments of each call
        (``[X.T]`` for primitives on columns). Rewritten trees stay equal on these alone.
    :param actions: The names of terminals that end the evaluation, even inside a condition.
    :param default: The action meant when a tree reaches none.
    :ivar fallbacks: How often each operator had to give up on rules, out of ``calls``.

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
        self._options = with_dtypes(
            replace(options, has_wanted=wanted is not None), samples, self._cases
        )
        self._samples = None if samples is None else read_samples(pset, samples)
        self._wanted = None if wanted is None else read_wanted(wanted, self._samples)
        self._rebound: set[str] = set()
        self._check_inputs(self._grammar)
        if wanted is not None:
            self._grammar.tool(Wanted)  # refuses an outcome that the set cannot produce

    @functools.cached_property
    def _readings(self) -> Readings:
        survey = Survey(self.pset, self._options, self._rebound)
        cases = None if self._cases is None else Cases(survey, self._cases)
        samples = Samples(survey, self._samples, self._wanted) if self._samples else None
        return Readings(survey, cases, samples)

    @property
    def _grammar(self) -> Grammar:
        return self._readings.varying

    def _check_inputs(self, grammar: Grammar) -> None:
        if grammar.cases and any(is_adf(self.pset, part.text) for part in grammar.primitives):
            raise ValueError("cases= cannot be used with ADFs, whose bodies differ by individual")
        for part in grammar.inputs if grammar.boolean else ():
            if not grammar.holds_truth(part.node.ret):
                continue
            if grammar.cases and part.node.name not in grammar.survey.doubted:
                grammar.cases.check_bits(part)
            if grammar.samples and self._options.boolean:
                grammar.samples.check_bits(part)

    def __getstate__(self) -> dict[str, Any]:
        """Proofs are about this process's objects, so another process makes its own."""
        state = {name: value for name, value in vars(self).items() if name != "_readings"}
        if not isinstance(self.pset.ins, list | tuple):
            state["pset"] = copy.copy(self.pset)  # Python 3.14 cannot pickle itertools.repeat
            state["pset"].ins = [self.pset.mapping[name].ret for name in self.pset.arguments]
        return state

    @property
    def primitives(self) -> list[tuple[str, str]]:
        """The name and the role of each primitive."""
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
