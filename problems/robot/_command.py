"""``deap-study robot``."""

from pathlib import Path
from typing import Any

import click

from problems._limits import MOST_DRAWS, MOST_GENERATIONS, MOST_INDIVIDUALS
from problems.cli._options import PICTURE, POSITIVE, PROBABILITY, Runner, study_options

_COUNT = click.IntRange(min=0)
_GENERATIONS = click.IntRange(0, MOST_GENERATIONS)
_TOURNAMENT = click.IntRange(1, MOST_DRAWS)
_REDRAWS = click.IntRange(0, MOST_DRAWS)


@click.command("robot")
@click.option(
    "--operator",
    type=click.Choice(["rules", "paper", "subtree"], case_sensitive=False),
    multiple=True,
    default=["rules"],
    help="Our recipe, the paper's protocol, or conventional GP. Repeat it to compare.",
)
@click.option(
    "--world",
    default="2pillars",
    help="empty, pillar, 2pillars, cross, stairs, alcoves, or a file of # and . rows.",
)
@click.option("--fuel", type=_COUNT, default=80, help="Actions from each starting gate.")
@click.option("--population", type=click.IntRange(2, MOST_INDIVIDUALS), default=200, help="Trees.")
@click.option("--generations", type=_GENERATIONS, default=50, help="At most; a hit ends the run.")
@click.option("--cxpb", type=PROBABILITY, help="Crossover rate.  [rules: 0.5, others: 0.9]")
@click.option("--mutpb", type=PROBABILITY, help="Mutation rate.  [rules: 0.8, others: 0.9]")
@click.option("--tournament", type=_TOURNAMENT, help="Tournament size.  [rules: 12, others: 3]")
@click.option(
    "--replacement",
    type=PROBABILITY,
    help="Share of generations put in canonical form.  [paper: 1, others: 0]",
)
@click.option(
    "--canonical-crossover",
    type=PROBABILITY,
    help="Share of generations that exchange rules.  [default: half of --replacement]",
)
@click.option(
    "--redraws", type=_REDRAWS, help="Tries at a child of new behaviour.  [rules: 10, others: 0]"
)
@click.option("--max-len", type=POSITIVE, default=400, help="Nodes that a tree may have.")
@click.option("--plot", type=PICTURE, help="Save a picture of the best robot's path.")
@study_options
def command(runner: Runner, plot: Path | None, **settings: Any) -> None:
    """Evolve a robot that visits every cell beside a wall."""
    from deap_canonical import rules
    from problems import robot
    from problems.robot.experiment import run
    from problems.search.trees import RECIPES
    from problems.studies import figure

    for operator in settings["operator"]:
        share = settings["replacement"]
        share = RECIPES[operator]["replacement"] if share is None else share
        if (settings["canonical_crossover"] or 0) > share:
            raise click.UsageError(f"--canonical-crossover cannot exceed --replacement ({share:g})")
    world = robot.load(settings["world"], fuel=settings["fuel"])
    if settings["world"].lower() not in robot.WORLDS:
        # As text, the map reaches other machines, and an edited one counts as a new setting.
        settings["world"] = str(world)

    def show(record: dict[str, Any]) -> None:
        tree = robot.parse(record["program"])
        click.echo(
            f"{'Solved' if record['solved'] else 'Not solved'}: score {record['best']:.0f} of "
            f"{world.max_score} at generation {record['generations']}, "
            f"after {record['evaluations']} evaluations, with {len(tree)} nodes.\n\n"
            f"{rules(tree, logic=world.logic)}\n\n{world.draw(tree)}"
        )

    records = runner.report(run, settings, show)
    if plot:
        best = max(records, key=lambda record: record["best"])
        with figure(plot, size=(5, 5.6)) as ax:
            world.plot(robot.parse(best["program"]), ax=ax)
            ax.set_title(f"Score {best['best']:.0f} of {world.max_score}")
