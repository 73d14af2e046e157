import json
import math
import shutil
from pathlib import Path

import pytest

from problems.studies import StudyError, compare, read_runs
from tests.studies.toy import started, walk

FORMAT_1 = Path(__file__).parent / "format-1"


def study_in(folder, runs=3, **settings):
    return compare(
        walk, {"a": {"desk": str(folder), **settings}}, runs=runs, jobs=1, out=folder, resume=True
    )


def stored_seeds(folder):
    return [json.loads(line)["seed"] for line in (folder / "runs.jsonl").read_text().splitlines()]


def longest(folder, count):
    """The seed that is repeated as a check, when the first ``count`` runs are stored."""
    return max(read_runs(folder)[:count], key=lambda run: run["evaluations"])["seed"]


def test_a_line_holds_the_result_all_settings_and_the_format(tmp_path):
    study = study_in(tmp_path, runs=1, rate=0.25)
    line = json.loads((tmp_path / "runs.jsonl").read_text())
    assert line == study.records["a"][0]
    assert (line["format"], line["seed"], line["generations"]) == (3, 0, 5)
    defaults = {"operator": "short", "generations": 5}
    assert line["settings"] == {**defaults, "rate": 0.25, "desk": str(tmp_path)}


def test_only_missing_runs_are_made(tmp_path):
    study_in(tmp_path, runs=2)
    study = study_in(tmp_path, runs=4, rate=0.5)  # the default, spelt out
    assert [seed for seed, _ in started(tmp_path)] == [0, 1, longest(tmp_path, 2), 2, 3]
    assert study.values("a", "best") == compare(walk, {"a": {}}, runs=4, jobs=1).values("a", "best")


def test_a_file_cut_anywhere_is_mended(tmp_path):
    whole_study, path = study_in(tmp_path, runs=2), tmp_path / "runs.jsonl"
    whole = path.read_bytes()
    first_end = whole.index(b"\n")
    for length in [0, 1, 50, first_end - 1, first_end, first_end + 1, first_end + 9, -2]:
        path.write_bytes(whole[:length])
        assert study_in(tmp_path, runs=2).values("a", "best") == whole_study.values("a", "best")
        assert stored_seeds(tmp_path) == [0, 1]
        assert length < first_end or path.read_bytes() == whole
    assert whole[:50] in (tmp_path / "torn-lines.txt").read_bytes().splitlines()


def test_a_failed_run_is_tried_again(tmp_path):
    (tmp_path / "fail-1").touch()
    with pytest.warns(RuntimeWarning):
        study_in(tmp_path)
    (tmp_path / "fail-1").unlink()
    assert not study_in(tmp_path).failures
    assert [seed for seed, _ in started(tmp_path)] == [0, 1, 2, longest(tmp_path, 2), 1]


def test_different_settings_share_a_folder_unmixed(tmp_path):
    slow, fast = study_in(tmp_path, rate=0.1), study_in(tmp_path, rate=0.9)
    assert all(a < b for a, b in zip(slow.values("a", "best"), fast.values("a", "best")))
    assert study_in(tmp_path, rate=0.1).records == slow.records
    assert (len(started(tmp_path)), len(read_runs(tmp_path))) == (7, 6)


def run(seed, operator="a", rate=0.5):
    return {"best": 0}


@pytest.mark.parametrize(("number", "bests"), [(1, [7, 2]), (2, [7, math.inf]), (3, [7, math.inf])])
def test_each_format_opens_whole_as_an_editor_saved_it(number, bests, tmp_path):
    path = Path(shutil.copy(FORMAT_1.with_name(f"format-{number}") / "runs.jsonl", tmp_path))
    saved = b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n").strip()
    path.write_bytes(saved)
    stored = read_runs(tmp_path)
    assert [each["best"] for each in stored] == bests
    assert stored[0]["best_by_generation"] == [1, 3, 7]

    trusted = compare(run, {"a": {}}, runs=3, jobs=1, out=tmp_path, resume=True, trust_stored=True)
    assert trusted.records["a"][:2] == stored
    assert (
        compare(run, {"a": {}}, runs=3, jobs=1, out=tmp_path, resume=True).values("a", "best")
        == [0] * 3
    )
    assert path.read_bytes().startswith(saved)
    assert len(read_runs(tmp_path)) == 5


@pytest.mark.parametrize("number", [1, 2, 3])
def test_each_format_resumes_after_a_repeat(number, tmp_path, monkeypatch):
    shutil.copy(FORMAT_1.with_name(f"format-{number}") / "runs.jsonl", tmp_path)
    stored, calls = read_runs(tmp_path), []
    monkeypatch.setitem(globals(), "_SCRIPT", (stored, calls))  # old formats record no closure

    def run(seed, operator="a", rate=0.5):
        stored, calls = globals()["_SCRIPT"]
        calls.append(seed)
        return stored[seed % 2]

    for _ in range(2):
        study = compare(run, {"a": {}}, runs=3, jobs=1, out=tmp_path, resume=True)
    assert study.records["a"][:2] == stored
    assert (len(calls), len(read_runs(tmp_path))) == (3, 3)


def test_format_1_has_no_names_and_is_not_shared(tmp_path):
    shutil.copy(FORMAT_1 / "runs.jsonl", tmp_path)
    twins = compare(run, {"x": {}, "y": {}}, runs=2, jobs=1, out=tmp_path, trust_stored=True)
    assert twins.values("x", "best") == twins.values("y", "best") == [0, 0]


def test_lines_are_strict_json_and_keep_what_is_not_finite(tmp_path):
    def odd(seed, cap=math.inf):
        return {"best": -math.inf, "more": [math.nan, {"a": math.inf}, "inf", None]}

    compare(odd, {"a": {}}, runs=1, jobs=1, out=tmp_path, resume=True)
    json.loads((tmp_path / "runs.jsonl").read_text(), parse_constant=pytest.fail)
    (stored,) = read_runs(tmp_path)
    assert repr(stored["more"]) == "[nan, {'a': inf}, 'inf', None]"
    assert (stored["best"], stored["settings"]) == (-math.inf, {"cap": math.inf})


@pytest.mark.parametrize("harm", [lambda path: path.write_text(""), Path.unlink])
def test_a_file_emptied_during_a_study_stays_readable(harm, tmp_path):
    def careless(seed):
        if seed == 2:
            harm(tmp_path / "runs.jsonl")
        return {"best": seed}

    compare(careless, {"a": {}}, runs=4, jobs=1, out=tmp_path, resume=True)
    assert stored_seeds(tmp_path) == [2, 3]


@pytest.mark.parametrize(
    ("line", "message"),
    [("notes\n", "not a stored run"), ("[1]", "not a stored run"), ('{"format": 4}\n', "format 4")],
)
def test_a_line_that_cannot_be_read_is_named_and_left(line, message, tmp_path):
    content = (FORMAT_1 / "runs.jsonl").read_text() + line
    (tmp_path / "runs.jsonl").write_text(content)
    with pytest.raises(StudyError, match=f"line 3: {message}"):
        study_in(tmp_path)
    assert (tmp_path / "runs.jsonl").read_text() == content
