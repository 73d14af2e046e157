"""The manual's code runs, in an empty folder, and prints what the manual shows.

A page's Python blocks run as one script. A text block right after one holds all that it prints.
A console block holds a command and its output. In both, `...` stands for any text.
"""

import doctest
import importlib
import importlib.util
import re
import shlex

import pytest

from problems.cli import main
from tests._process import ROOT, run_python
from tools import make_reference

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
PYTHON = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
CONSOLE = re.compile(r"^```console\n\$ deap-study (.*?)\n(.*?)^```", re.MULTILINE | re.DOTALL)
END_OF_BLOCK = "=== end of block ==="


def read(page):
    return page.read_text(encoding="utf-8")


def pages_with(pattern):
    return [pytest.param(page, id=page.name) for page in PAGES if re.search(pattern, read(page))]


def script_of(text):
    """The blocks, each on its own line numbers so that a traceback points into the page."""
    lines = []
    for block in PYTHON.finditer(text):
        lines += [""] * (text.count("\n", 0, block.start(1)) - len(lines))
        lines += [*block[1].splitlines(), f"print({END_OF_BLOCK!r})"]
    return "\n".join(lines)


def assert_shown(shown, printed):
    if not doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS):
        assert printed == shown


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_example_runs_and_prints(example, tmp_path):
    assert run_python(example, cwd=tmp_path).strip()


@pytest.mark.parametrize("page", pages_with(PYTHON))
def test_python_blocks_print_what_is_shown(page, tmp_path):
    script = tmp_path / f"{page.stem}_page.py"
    script.write_text(script_of(read(page)), encoding="utf-8")
    *outputs, _ = run_python(script, cwd=tmp_path).split(END_OF_BLOCK + "\n")
    for (_, shown), printed in zip(PYTHON.findall(read(page)), outputs, strict=True):
        assert_shown(shown, printed)


@pytest.mark.parametrize("page", pages_with(CONSOLE))
def test_commands_print_what_is_shown(page, tmp_path):
    for command, shown in CONSOLE.findall(read(page)):
        assert_shown(shown, run_python("-m", "problems.cli", *shlex.split(command), cwd=tmp_path))


@pytest.mark.parametrize("page", pages_with("deap-study [a-z]"))
def test_commands_too_slow_to_run_have_real_options(page):
    for name, arguments in re.findall(r"deap-study ([a-z][a-z-]*)([^`\n#]*)", read(page)):
        known = {option for parameter in main.commands[name].params for option in parameter.opts}
        assert set(re.findall(r"--[\w-]+", arguments)) <= known, name


@pytest.mark.parametrize("page", pages_with("python -m "))
def test_named_modules_exist(page):
    for module in re.findall(r"python -m ([\w.]+\w)", read(page)):
        assert importlib.util.find_spec(module), module


def test_the_readme_shows_the_line_that_its_example_changes():
    (line,) = re.findall(r"^\+(.*)", read(ROOT / "README.md"), re.MULTILINE)
    assert line in read(ROOT / "examples" / "canonical_drop_in.py")


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", read(page), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_architecture_page_names_every_folder():
    packages = [ROOT / name for name in ("deap_canonical", "deap_mhc", "problems")]
    folders = [path.parent for package in packages for path in package.glob("*/__init__.py")]
    page = read(ROOT / "docs" / "architecture.md")
    assert [folder.name for folder in folders if f"`{folder.name}/`" not in page] == []


def test_the_reference_is_current():
    assert read(make_reference.PAGE) == make_reference.reference(), (
        "run: python tools/make_reference.py"
    )


def test_the_reference_has_every_public_name():
    page = read(make_reference.PAGE)
    sources = [*ROOT.glob("deap_*/**/*.py"), *ROOT.glob("problems/**/*.py")]
    exporting = [path for path in sources if "\n__all__ = " in read(path)]
    names = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in exporting]
    # These two serve the command, whose own help describes it.
    is_command = re.compile(r"problems\.(cli|papers)").match
    modules = [name.removesuffix(".__init__") for name in names if not is_command(name)]
    assert sorted(modules) == sorted(make_reference.MODULES)
    for module in modules:
        section = page.split(f"\n## {module}\n")[1].split("\n## ")[0]
        for name in importlib.import_module(module).__all__:
            assert f"### {name}\n" in section or f"`{name}`" in section, f"{module}.{name}"
