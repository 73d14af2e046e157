"""Rule operators beside subtree operators: ``python -m benchmarks.search.rules``."""

import random
import statistics
from typing import Any

import click
from deap import base, gp, tools

from benchmarks.search import _rule_problems
from problems import robot
from problems._individuals import TreeMax
from problems.cli._options import FOLDER, jobs_option
from problems.robot import experiment as robot_experiment
from problems.search.trees import evolve
from problems.studies import compare

# Runs for each problem. The rule operators' defaults were chosen on seeds from 1000 up.
_RUNS = {"2pillars": 100, "multiplexer": 100} | dict.fromkeys(
    ["cross", "stairs", "alcoves", "parity", "ant", *_rule_problems.TABLES], 30
)
_TUNING_SEED, _TUNING_RUNS = 1000, 6
# DEAP's examples, the paper, and the rates of the rule operators, at two selection pressures.
_SUBTREE_SETTINGS = [(0.5, 0.2, 7), (0.8, 0.1, 7), (0.9, 0.9, 3), (0.5, 0.8, 3), (0.5, 0.8, 12)]


def run(seed: int, *, problem: str, operator: str, **settings: Any) -> dict[str, Any]:
    if problem in robot.WORLDS:
        return robot_experiment.run(seed, world=problem, operator=operator, **settings)
    if problem in _rule_problems.TABLES:
        chosen = _rule_problems.classifier(problem, seed)
    else:
        chosen = getattr(_rule_problems, problem)()
    random.seed(seed)
    toolbox = base.Toolbox()
    pset = chosen.logic.pset
    toolbox.register("individual", lambda: TreeMax(gp.genHalfAndHalf(pset, *chosen.depths)))
    toolbox.register("population", tools.initRepeat, list, toolbox.individual)
    toolbox.register("evaluate", chosen.evaluate)
    # Redraws need cases: a sample of all inputs misses too many changes of behaviour.
    budget = {"population": 300, "generations": 30 if chosen.test else 60, "redraws": 0} | settings
    record, best = evolve(toolbox, chosen.logic, operator, target=chosen.target, **budget)
    return record | ({"test": chosen.test(best)[0]} if chosen.test else {})


def _tuned_subtree(problem: str, options: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The settings with the best mean fitness on this problem, and then the fewest evaluations."""
    candidates = {
        f"subtree {rates}": {"problem": problem, "operator": "subtree"}
        | dict(zip(("cxpb", "mutpb", "tournament"), rates))
        for rates in _SUBTREE_SETTINGS
    }
    trial = compare(run, candidates, runs=_TUNING_RUNS, seed=_TUNING_SEED, **options)

    def merit(name: str) -> tuple[float, float]:
        return trial.summary(name).best_mean, -statistics.mean(trial.values(name, "evaluations"))

    return max(candidates.items(), key=lambda item: merit(item[0]))


@click.command()
@click.argument("problems", nargs=-1, type=click.Choice(list(_RUNS)))
@jobs_option
@click.option("--out", type=FOLDER, help="Keep the runs here, and resume from it.")
def main(problems: tuple[str, ...], **options: Any) -> None:
    """One recipe of rule operators for all problems, beside subtree operators tuned to each."""
    for problem in problems or _RUNS:
        ours = {"problem": problem, "operator": "rules"}
        name, subtree = _tuned_subtree(problem, options)
        configurations = {"rules": ours, name: subtree}
        if problem == "2pillars":
            configurations["rules, no redraws"] = ours | {"redraws": 0}
            configurations["subtree, with redraws"] = subtree | {"redraws": 10}
        study = compare(run, configurations, runs=_RUNS[problem], **options)
        fields = ["test"] if problem in _rule_problems.TABLES else []
        click.echo(f"\n{problem} (cxpb, mutpb, tournament)\n\n{study.text(*fields)}")
        for name in configurations:
            medians = [statistics.median(study.values(name, f)) for f in ("generations", "size")]
            click.echo(f"{name}: median generation {medians[0]:g}, median size {medians[1]:g}")


if __name__ == "__main__":
    main()
