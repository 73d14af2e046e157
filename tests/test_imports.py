"""What importing the packages, or asking the command for help, may load."""

import ast
import importlib

import pytest

from problems.cli import main
from tests._process import ROOT, run_python


def loaded_by(code):
    report = "import sys; print(*{name.split('.')[0] for name in sys.modules})"
    return set(run_python("-c", f"{code}\n{report}").splitlines()[-1].split())


def test_help_loads_nothing_heavy():
    pages = [["--help"], *([name, "--help"] for name in main.commands)]
    loaded = loaded_by(
        "from click.testing import CliRunner\n"
        "from problems.cli import main\n"
        f"assert all('Usage' in CliRunner().invoke(main, page).stdout for page in {pages})"
    )
    assert "click" in loaded
    assert not loaded & {"numpy", "numba", "pandas", "matplotlib", "scipy", "distributed"}


@pytest.mark.parametrize(
    "name", ["hdf", "multiplexer", "parity", "regression", "robot", "royal_road", "table"]
)
def test_a_problem_lists_and_gives_its_exports(name):
    package = importlib.import_module(f"problems.{name}")
    assert "register" in package.__all__
    assert all(export in dir(package) and hasattr(package, export) for export in package.__all__)
    assert not hasattr(package, "Any")


def test_importing_the_operators_loads_no_numba():
    loaded = loaded_by("import deap_canonical, deap_mhc")
    assert "deap_mhc" in loaded
    assert not loaded & {"numba", "matplotlib", "pandas", "problems", "sklearn"}


@pytest.mark.parametrize("package", ["deap_canonical", "deap_mhc"])
def test_operator_packages_never_import_problems(package):
    imported = set()
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.split(".")[0])
    assert imported
    assert "problems" not in imported


def test_the_folders_of_deap_canonical_import_in_one_direction():
    order = ["_logic", "_rules", "_minimize", "_reading", "_variation", "_loops", "tables"]
    for place, folder in enumerate(order):
        for path in (ROOT / "deap_canonical" / folder).glob("*.py"):
            nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            outside = [n.module for n in nodes if isinstance(n, ast.ImportFrom) and n.level == 2]
            assert {module.split(".")[0] for module in outside} <= set(order[:place]), path
