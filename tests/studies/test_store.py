import functools
import json
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest

from problems.studies import StudyError, compare, read_runs
from problems.studies._identity import describe
from problems.studies._store import Store
from tests.studies.toy import started, walk

FORMAT_1 = Path(__file__).parent / "format-1"


def study_in(folder, runs=3, **settings):
    return compare(walk, {"a": {"desk": str(folder), **settings}}, runs=runs, jobs=1, out=folder)


def stored_seeds(folder):
    return [json.loads(line)["seed"] for line in (folder / "runs.jsonl").read_text().splitlines()]


def test_a_line_holds_the_result_all_settings_and_the_format(tmp_path):
    study = study_in(tmp_path, runs=1, rate=0.25)
    line = json.loads((tmp_path / "runs.jsonl").read_text())
    assert line == study.records["a"][0]
    assert (line["format"], line["seed"], line["generations"]) == (1, 0, 5)
    defaults = {"operator": "short", "generations": 5}
    assert line["settings"] == {**defaults, "rate": 0.25, "desk": str(tmp_path)}


def test_only_missing_runs_are_made(tmp_path):
    study_in(tmp_path, runs=2)
    study = study_in(tmp_path, runs=4, rate=0.5)  # the default, spelt out
    assert [seed for seed, _ in started(tmp_path)] == [0, 1, 2, 3]
    assert study.values("a", "best") == compare(walk, {"a": {}}, runs=4, jobs=1).values("a", "best")


def test_a_file_cut_anywhere_is_mended(tmp_path):
    whole_study, path = study_in(tmp_path, runs=2), tmp_path / "runs.jsonl"
    whole = path.read_bytes()
    first_end = whole.index(b"\n")
    for length in [0, 1, 50, first_end - 1, first_end, first_end + 1, first_end + 9, -2]:
        path.write_bytes(whole[:length])
        assert study_in(tmp_path, runs=2).records == whole_study.records
        assert path.read_bytes() == whole


def test_a_failed_run_is_tried_again(tmp_path):
    (tmp_path / "fail-1").touch()
    with pytest.warns(RuntimeWarning):
        study_in(tmp_path)
    (tmp_path / "fail-1").unlink()
    assert not study_in(tmp_path).failures
    assert [seed for seed, _ in started(tmp_path)] == [0, 1, 2, 1]


def test_different_settings_share_a_folder_unmixed(tmp_path):
    slow, fast = study_in(tmp_path, rate=0.1), study_in(tmp_path, rate=0.9)
    assert all(a < b for a, b in zip(slow.values("a", "best"), fast.values("a", "best")))
    assert study_in(tmp_path, rate=0.1).records == slow.records
    assert len(started(tmp_path)) == len(read_runs(tmp_path)) == 6


def test_an_edited_script_runs_anew_but_a_new_comment_does_not(tmp_path):
    script = """
from deap import base
LIMIT = 1
def helper(more):
    return 10 + more
toolbox = base.Toolbox()
toolbox.register("evaluate", helper, more=0)
def run(seed):
    return {"best": LIMIT + toolbox.evaluate() + 100}
"""
    edits = [("", ""), ("= 1", "= 2"), ("n 10", "n 20"), ("100}", "200}")]
    edits += [("more=0", "more=5"), ("100}", "100}  # sum")]
    results = []
    for number, edit in enumerate(edits):
        path = tmp_path / f"script{number}.py"
        path.write_text(script.replace(*edit))
        run = runpy.run_path(str(path), run_name="__main__")["run"]
        results += compare(run, {"a": {}}, runs=1, out=tmp_path).values("a", "best")
    assert results == [111, 112, 121, 211, 116, 111]
    assert len(read_runs(tmp_path)) == 5


def test_settings_that_differ_are_described_differently(tmp_path):
    def adder(amount):
        return lambda x: x + amount

    def keeper(amount):
        return lambda x, amount=amount: x + amount

    path = tmp_path / "map.txt"
    path.write_text("#")
    before = describe(path)
    path.write_text(".")
    values = [1, "1", True, None, [1], {"a": 1}, {"a": 2}, before, path, min, max, int]
    values += [np.zeros(2), np.ones(2), np.zeros((1, 2)), adder(1), adder(2), keeper(1), keeper(2)]
    values += [lambda x: x + 1, lambda x: x - 1, lambda x: x - 2]
    values += [functools.partial(walk, rate=rate) for rate in (0.1, 0.2)]
    values += [adder(functools.partial(walk, rate=rate)) for rate in (0.1, 0.2)]
    values += [adder(min), adder(max)]
    assert len({json.dumps(describe(value)) for value in values}) == len(values)


def test_two_writers_store_each_run_once(tmp_path):
    first, second = Store(tmp_path), Store(tmp_path)
    first.open()
    second.open()
    for store, seed in (first, 0), (second, 1), (second, 0), (first, 2), (first, 1):
        store.add({"format": 1, "run": "f", "settings": {}, "seed": seed})
    assert stored_seeds(tmp_path) == [0, 1, 2]


def test_format_1_resumes_as_an_editor_saved_it(tmp_path):
    def run(seed, operator="a", rate=0.5):
        return {"best": 0}

    run.__module__, run.__qualname__ = "problems.example", "run"
    path = Path(shutil.copy(FORMAT_1 / "runs.jsonl", tmp_path))
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n").strip())
    study = compare(run, {"a": {}}, runs=3, jobs=1, out=tmp_path)
    assert study.values("a", "best") == [7, 2, 0]
    assert read_runs(tmp_path) == [*read_runs(FORMAT_1), study.records["a"][2]]


@pytest.mark.parametrize(
    ("line", "message"),
    [("notes\n", "not a stored run"), ("[1]", "not a stored run"), ('{"format": 2}\n', "format 2")],
)
def test_a_line_that_cannot_be_read_is_named_and_left(line, message, tmp_path):
    content = (FORMAT_1 / "runs.jsonl").read_text() + line
    (tmp_path / "runs.jsonl").write_text(content)
    with pytest.raises(StudyError, match=f"line 3: {message}"):
        study_in(tmp_path)
    assert (tmp_path / "runs.jsonl").read_text() == content
