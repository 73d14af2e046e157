"""The generational loop of Bearpark and Keane."""

import random
from collections.abc import Callable
from typing import Any

from deap import base, gp, tools

from deap_mhc._shared.logbook import Reporter, evaluate_unscored, has_reached
from deap_mhc._shared.options import check_rate, check_target, check_toolbox, whole

from .._logic.logic import Logic, grammar_of
from .._rules.canonical import canonicalize
from .._rules.limits import MAX_HEIGHT, MAX_LEN, Limits, overwrite
from .._rules.rule_list import Test
from .._rules.syntax import syntax_of
from .._variation.blind import sampled_evidence
from .._variation.chance import Rng, check_rng
from .._variation.crossover import cxCanonical

_RETRIES = 3
_MOST_REMEMBERED = 200_000


def eaCanonical(
    population: list[gp.PrimitiveTree],
    toolbox: base.Toolbox,
    cxpb: float,
    mutpb: float,
    ngen: int,
    stats: tools.Statistics | None = None,
    halloffame: tools.HallOfFame | None = None,
    verbose: bool = __debug__,
    *,
    logic: Logic,
    replacement: float = 1.0,
    canonical_crossover: float | None = None,
    elite: int = 1,
    target: float | None = None,
    redraws: int = 0,
    max_len: int | None = MAX_LEN,
    max_height: int | None = MAX_HEIGHT,
    rng: Rng = random,
) -> tuple[list[gp.PrimitiveTree], tools.Logbook]:
    """``algorithms.eaSimple`` with elitism, limits on size and canonical generations.

    The defaults are the paper's protocol, for a toolbox of subtree operators. With ``cxCanonical``
    and ``mutRule``, pass ``replacement=0``. A variation that passes a limit is undone, and tried up
    to three more times.

    :param logic: the set's ``Logic``.
    :param replacement: The share of generations whose parents are put in canonical form.
    :param canonical_crossover: The share that use the paper's crossover in place of
        ``toolbox.mate``: at most ``replacement``, and by default half of it.
    :param elite: How many of the best survive unchanged.
    :param target: Stop once the first fitness value is this good.
    :param redraws: How often to mutate a child again while it behaves like an earlier one. This
        costs no evaluations, and pays where ``logic`` has a few dozen cases.
    :param max_len: the most nodes in a child, or None.
    :param max_height: the same for height. A tree outside a limit goes no further out.
    :param rng: the ``random`` module or a ``random.Random``, for the loop's own draws.

    >>> import itertools, operator
    >>> from deap_canonical import genRules, mutRule
    >>> pset = gp.PrimitiveSet("MAIN", 3)
    >>> pset.addPrimitive(operator.and_, 2)
    >>> pset.addPrimitive(operator.or_, 2)
    >>> logic = Logic(pset, boolean=True)
    >>> def is_majority(tree):
    ...     vote, rows = gp.compile(tree, pset), itertools.product((0, 1), repeat=3)
    ...     return (sum(vote(*row) == (sum(row) > 1) for row in rows),)
    >>> class Score(base.Fitness):
    ...     weights = (1.0,)
    >>> random.seed(0)
    >>> population = [gp.PrimitiveTree(genRules(logic)) for _ in range(30)]
    >>> for tree in population:
    ...     tree.fitness = Score()
    >>> toolbox = base.Toolbox()
    >>> toolbox.register("evaluate", is_majority)
    >>> toolbox.register("select", tools.selTournament, tournsize=3)
    >>> toolbox.register("mate", cxCanonical, logic=logic)
    >>> toolbox.register("mutate", mutRule, logic=logic)
    >>> options = {"logic": logic, "replacement": 0, "target": 8, "verbose": False}
    >>> population, logbook = eaCanonical(population, toolbox, 0.5, 0.8, 50, **options)
    >>> tools.selBest(population, 1)[0].fitness.values
    (8.0,)
    """
    for name, rate in (("cxpb", cxpb), ("mutpb", mutpb), ("replacement", replacement)):
        check_rate(name, rate)
    if canonical_crossover is None:
        canonical_crossover = replacement / 2
    check_rate("canonical_crossover", canonical_crossover)
    if canonical_crossover > replacement:
        raise ValueError(
            f"canonical_crossover ({canonical_crossover}) cannot exceed replacement ({replacement})"
        )
    ngen, elite = whole("ngen", ngen, 0), whole("elite", elite, 0)
    check_target(target)
    check_rng(rng)
    mates = cxpb and canonical_crossover < 1
    check_toolbox(toolbox, evaluate=True, select=True, mate=mates, mutate=mutpb or redraws)
    if len(population) <= elite:
        raise ValueError(f"the population ({len(population)}) must be larger than elite ({elite})")
    limits = Limits(max_len, max_height)
    breeder = _Breeder(toolbox, logic, limits, whole("redraws", redraws, 0), rng)

    reporter = Reporter(stats, halloffame, verbose)
    offspring = population
    if redraws:
        for individual in population:
            breeder.is_new(individual)
    for generation in range(ngen + 1):
        if generation:
            crosses = _is_due(generation, canonical_crossover, replacement)
            elites = [toolbox.clone(best) for best in tools.selBest(population, elite)]
            parents = toolbox.select(population, len(population) - elite)
            if _is_due(generation, replacement, replacement):
                parents = breeder.canonical(parents)
            offspring = elites + breeder.breed(parents, cxpb, mutpb, crosses)
        evaluations = evaluate_unscored(offspring, toolbox)
        population[:] = offspring
        reporter.report(generation, evaluations, population, population)
        if has_reached(target, population):
            break
    return population, reporter.logbook


def _is_due(generation: int, rate: float, replacement: float) -> bool:
    """Spread ``rate`` of all generations evenly over those that replace."""

    def count(total: int, share: float) -> int:
        return int(total * share + 1e-9)

    replaced = count(generation, replacement)
    if replaced == count(generation - 1, replacement):
        return False
    return count(replaced, rate / replacement) > count(replaced - 1, rate / replacement)


class _Breeder:
    def __init__(
        self, toolbox: base.Toolbox, logic: Logic, limits: Limits, redraws: int, rng: Rng
    ) -> None:
        self._toolbox, self._grammar, self._limits = toolbox, grammar_of(logic), limits
        self._options: dict[str, Any] = {
            "logic": logic,
            "max_len": limits.length,
            "max_height": limits.height,
        }
        self._redraws, self._rng = redraws, rng
        self._seen: set[int] = set()

    def canonical(self, parents: list[gp.PrimitiveTree]) -> list[gp.PrimitiveTree]:
        """Canonical copies. Selection repeats the best, and each is rewritten only once."""
        forms = {id(parent): parent for parent in parents}
        for key, parent in forms.items():
            copy = self._toolbox.clone(parent)
            forms[key] = canonicalize(copy, **self._options)[0]
            if copy != parent:
                # The behaviour is the same, but fitness may count size too.
                del copy.fitness.values
        return [forms[id(parent)] for parent in parents]

    def breed(
        self, parents: list[gp.PrimitiveTree], cxpb: float, mutpb: float, canonical: bool
    ) -> list[gp.PrimitiveTree]:
        toolbox, rng = self._toolbox, self._rng
        children = [toolbox.clone(parent) for parent in parents]
        for pair in zip(children[::2], children[1::2]):
            if rng.random() < cxpb:
                if canonical:
                    cxCanonical(*pair, choose="any", rng=rng, **self._options)
                    del pair[0].fitness.values, pair[1].fitness.values
                else:
                    self._vary(toolbox.mate, *pair)
        for child in children:
            if rng.random() < mutpb:
                self._vary(toolbox.mutate, child)
            if self._redraws:
                self._make_new(child)
        return children

    def _vary(self, operator: Callable[..., Any], *trees: gp.PrimitiveTree) -> None:
        before = [tree[:] for tree in trees]
        for _ in range(1 + _RETRIES):
            after = [child[:] for child in operator(*trees)]
            accepted = all(map(self._limits.allow, after, before))
            for tree, nodes in zip(trees, after if accepted else before):
                overwrite(tree, nodes)
            if accepted:
                for tree in trees:
                    del tree.fitness.values
                return

    def _make_new(self, child: gp.PrimitiveTree) -> None:
        familiar = child[:]
        for _ in range(self._redraws):
            # A child that kept its fitness is a plain copy, and so has been seen.
            if not child.fitness.valid and self.is_new(child):
                return
            overwrite(child, familiar)
            self._vary(self._toolbox.mutate, child)
        self.is_new(child)

    def is_new(self, individual: gp.PrimitiveTree) -> bool:
        if len(self._seen) >= _MOST_REMEMBERED:
            self._seen.clear()
        count = len(self._seen)
        self._seen.add(self._behaviour(individual))
        return len(self._seen) > count

    def _behaviour(self, tree: gp.PrimitiveTree) -> int:
        """A hash of what a tree of pure logic does on the evidence, or else of its text."""
        grammar = self._grammar
        if not grammar.all_logic:
            return hash(str(tree))
        evidence, subtree = grammar.tool(sampled_evidence), grammar.subtree(tree)
        if not grammar.actions:
            return hash(str(evidence.rows(Test(subtree))))
        results = evidence.results(subtree, syntax_of(grammar, tree))
        return hash(frozenset((each[0].text, str(rows)) for each, rows in results.items() if rows))
