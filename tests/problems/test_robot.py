import pickle
import random

import pytest
from click.testing import CliRunner
from deap import gp

from deap_canonical import mutRule
from problems import robot
from problems.cli import main
from problems.robot.experiment import run

from .robot_oracle import stepped_score

FOLLOWER = "IF(F, LEFT, IF(AND(BL, NOT(L)), LEFT, MOVE))"
ROOM = "#####\n#...#\n#.#.#\n#...#\n#####\n"


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("WAIT", (112, 120, 128)),
        ("MOVE", (504, 482, 460)),
        ("IF(F, LEFT, MOVE)", (7168, 4283, 3597)),
        (FOLLOWER, (7168, 7200, 7168)),
    ],
)
def test_known_scores(text, scores):
    worlds = map(robot.load, ("empty", "pillar", "2pillars"))
    assert tuple(world.evaluate(robot.parse(text))[0] for world in worlds) == scores


def test_the_follower_needs_77_units_of_fuel():
    tree = robot.parse(FOLLOWER)
    assert robot.load(fuel=76).evaluate(tree) < robot.load(fuel=77).evaluate(tree) == (7168,)
    assert robot.load().max_score == 7168 and robot.load().logic._grammar.cases.count == 23


@pytest.mark.parametrize(
    ("rows", "columns", "fuel"), [(1, 1, 3), (1, 9, 0), (5, 4, 1), (6, 7, 200), (13, 12, 17)]
)
def test_agrees_with_stepping_on_random_maps_and_trees(rows, columns, fuel):
    random.seed(rows * columns)
    cells = ["".join(random.choices("#.", (3, 7), k=columns)) for _ in range(rows)]
    text = "." + "\n".join(cells)[1:] + "\n"
    world = robot.load(text, fuel=fuel)
    assert rows < 13 or min(len(world.targets), world.logic._grammar.cases.count) > 64
    for _ in range(12):
        busy = mutRule(robot.parse(FOLLOWER), logic=world.logic)[0]
        for tree in (gp.PrimitiveTree(gp.genHalfAndHalf(robot.PSET, 1, 5)), busy):
            assert world.evaluate(pickle.loads(pickle.dumps(tree))) == (
                stepped_score(tree, text, fuel),
            )


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + ROOM,
        ROOM.replace("\n", "\r\n"),
        ROOM.replace("\n", "\r"),
        "\n\n" + ROOM.replace("\n", " \t\n\n"),
        "".join(f"  {line}\n" for line in ROOM.split()),
        ROOM.strip(),
        "".join(" ".join(line) + "\n" for line in ROOM.split()),
        "".join("  " + "\t".join(line) + " \r\n" for line in ROOM.split()),
        robot.load(ROOM, fuel=4).draw(robot.parse("IF(F, RIGHT, MOVE)")),
        robot.load(ROOM, fuel=4).draw(robot.parse("IF(F, RIGHT, MOVE)")).rpartition("\n")[0],
    ],
)
def test_a_map_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "map").write_bytes(saved.encode())
    assert str(robot.load(tmp_path / "map")) == ROOM


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"###\n\n#o#\n###", "line 3, column 2: expected '#' or '.', found 'o'"),
        (b"My room\n#.#", "line 1, column 1"),
        (b"###\n#.\n", "line 2, column 3: this row has 2 cells"),
        (ROOM.encode("utf-16"), "line 1, column 1.*not UTF-8"),
        (b"###", "no free cell"),
        (b"", "no free cell"),
        (b"." * 1_000_001, "at most 1,000,000 cells"),
        (b"## ##\n#. .#\n## ##", "line 1, column 3: put spaces between all cells or none"),
        (b"# # #\n# .#\n# # #", "line 2, column 4: put spaces"),
        (b"# # #\n#   #\n# . #", "line 2, column 5: this row has 2 cells"),
        (b"# # #\n# x .\n# S #", "line 2, column 3: expected '#' or '.', found 'x'"),
    ],
    ids=range(11),
)
def test_a_bad_map_is_refused_with_its_place(tmp_path, content, message):
    (tmp_path / "map").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        robot.load(tmp_path / "map")


def test_bad_trees_and_settings_are_refused():
    world = robot.load()
    for text in ("IF(F, MOVE)", "MOVE MOVE", ""):
        with pytest.raises(ValueError, match="malformed"):
            world.evaluate(robot.parse(text))
    with pytest.raises(ValueError, match="'__import__' is not in"):
        robot.parse("__import__('os')")
    with pytest.raises(ValueError, match="fuel"):
        robot.load(fuel=-1)
    with pytest.raises(ValueError, match="free cell"):
        world.path(robot.parse("MOVE"), (0, 0, 0))


def test_the_path_is_drawn_on_the_map():
    drawn = robot.load(ROOM, fuel=4).draw(robot.parse("IF(F, RIGHT, MOVE)"), (1, 1, 1))
    assert drawn.splitlines()[1:4] == ["# S > v #", "# x # v #", "# x x x #"]


@pytest.mark.parametrize("operator", ["rules", "paper"])
def test_both_protocols_solve_two_pillars(operator):
    record = run(0, operator=operator)
    assert record["solved"]
    assert stepped_score(robot.parse(record["program"]), str(robot.load())) == 7168


def test_the_command_prints_rules_and_path_and_saves_a_picture(tmp_path):
    (tmp_path / "room.txt").write_text(ROOM)
    options = ["--world", str(tmp_path / "room.txt"), "--plot", str(tmp_path / "path.png")]
    result = CliRunner().invoke(main, ["robot", *options])
    assert result.output.startswith("Solved: score 256 of 256")
    assert "THEN" in result.output and "# # # # #" in result.output
    assert (tmp_path / "path.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "options", [["--world", "nowhere"], ["--cxpb", "90"], ["--canonical-crossover", "1"]]
)
def test_the_command_refuses_in_one_line(options):
    result = CliRunner().invoke(main, ["robot", *options])
    assert result.exit_code and len(result.output.splitlines()) == 1


@pytest.mark.parametrize("operator", ["rules", "paper", "subtree"])
@pytest.mark.parametrize("max_len", [1, 2, 7])
def test_no_tree_passes_the_length_limit(operator, max_len):
    record = run(0, operator=operator, max_len=max_len, population=20, generations=3)
    assert max(record["size_by_generation"]) <= max_len


def test_a_plot_takes_a_path_and_then_axes_as_the_others_do(tmp_path):
    world, tree = robot.load(), robot.parse("WAIT")
    ax = world.plot(tree, tmp_path / "path.png", start=(1, 2, 0))
    assert (tmp_path / "path.png").read_bytes().startswith(b"\x89PNG")
    assert ax.lines[1].get_xydata().round().tolist() == [[2, 1]]
    with pytest.raises(TypeError, match="Pass axes as ax="):
        world.plot(tree, ax)
