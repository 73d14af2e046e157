"""Every example and every Python block of the manual runs, in an empty folder."""

import re

import pytest

from tests._process import ROOT, run_python

BLOCK = re.compile(r"^( *)```python\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def script_of(page):
    """The page's blocks, each on its own line numbers so that a traceback points into the page."""
    text = page.read_text(encoding="utf-8")
    lines = []
    for block in BLOCK.finditer(text):
        lines += [""] * (text.count("\n", 0, block.start(2)) - len(lines))
        lines += [line.removeprefix(block[1]) for line in block[2].splitlines()]
    return "\n".join(lines)


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_example_runs_and_prints(example, tmp_path):
    assert run_python(example, cwd=tmp_path).strip()


@pytest.mark.parametrize("page", list(filter(script_of, PAGES)), ids=lambda path: path.name)
def test_python_blocks_run(page, tmp_path):
    script = tmp_path / f"{page.name}.py"
    script.write_text(script_of(page), encoding="utf-8")
    run_python(script, cwd=tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
