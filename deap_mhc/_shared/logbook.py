"""What every loop does once a generation: score the newcomers, and report as DEAP's loops do."""

from typing import Any

from deap import tools


def evaluate_unscored(individuals: list[Any], toolbox: Any) -> int:
    """Give a fitness to those that have none, and return how many they were."""
    unscored = [individual for individual in individuals if not individual.fitness.valid]
    for individual, values in zip(unscored, toolbox.map(toolbox.evaluate, unscored)):
        individual.fitness.values = values
    return len(unscored)


def has_reached(target: float | None, individuals: list[Any]) -> bool:
    """Whether any first fitness value is as good as the target."""
    return target is not None and any(
        each.fitness.wvalues[0] >= target * each.fitness.weights[0] for each in individuals
    )


class Reporter:
    """Keeps the logbook and the hall of fame."""

    def __init__(self, stats: Any, halloffame: Any, verbose: bool) -> None:
        self._stats, self._halloffame, self._verbose = stats, halloffame, verbose
        self.logbook = tools.Logbook()
        self.logbook.header = ["gen", "nevals"] + (stats.fields if stats else [])

    def report(
        self,
        generation: int,
        evaluations: int,
        population: list[Any],
        newcomers: list[Any],
        **more: float,
    ) -> None:
        if self._halloffame is not None:
            # To DEAP, NaN beats every fitness, so it would push the best out.
            self._halloffame.update(
                [each for each in newcomers if all(x == x for x in each.fitness.wvalues)]
            )
        record = self._stats.compile(population) if self._stats else {}
        self.logbook.record(gen=generation, nevals=evaluations, **record, **more)
        if self._verbose:
            print(self.logbook.stream)
