"""``python -m problems.cli`` is ``deap-study``."""

from problems.cli import main

if __name__ == "__main__":
    main(prog_name="deap-study")
