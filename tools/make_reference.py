"""Write docs/reference.md from the docstrings: python tools/make_reference.py"""

import importlib
import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
MODULES = [
    "deap_canonical",
    "deap_canonical.tables",
    "deap_mhc",
    "problems.studies",
    "problems.table_file",
    "problems.robot",
    "problems.table",
    "problems.multiplexer",
    "problems.hdf",
    "problems.royal_road",
    "problems.royal_road_ordered",
    "problems.royal_road_epistatic",
    "problems.stack_machine",
    "problems.regression",
    "problems.parity",
]
INTRODUCTION = """\
# Reference

`python tools/make_reference.py` writes this page from the docstrings. For most names, `help(name)`
also shows an example. Wherever they occur, these options mean the same:

- `rng`: the source of random draws, by default the `random` module. Pass a `random.Random` for your
  own stream. `deap_mhc` also takes a numpy `Generator`.
- `logic`: the [`Logic`](#logic) of the trees' primitive set.
- `min_len`, `max_len`, `max_height`: limits on a child, in genes or nodes. `None` lifts a maximum,
  except that no tree grows too tall for `gp.compile`. A parent outside a limit goes no further out.
- `target`, in a loop: stop as soon as the first fitness value is this good.
- `init_len`: a new individual has from 1 to this many genes.

Each problem's `register` returns the problem. Fitness is minimised, except for the robot."""

_FIELD = re.compile(r"^:(?:param|ivar|raises) (\w+):", re.MULTILINE)
# The options that the introduction explains once for all. HDF's `target` is another matter.
_SHARED_FIELD = re.compile(
    r"^:param (?:rng:|logic:|m(?:in|ax)_len:|max_height:|init_len:|target: Stop).*(?:\n    .*)*\n?",
    re.MULTILINE | re.IGNORECASE,
)


class _Name(str):
    """A default that is shown by its name, without quotes."""

    __repr__ = str.__str__


def call_of(name: str, function: Any) -> str:
    """How to call it: the signature without annotations, and without `self`."""
    parameters = []
    for parameter in inspect.signature(function).parameters.values():
        if isinstance(parameter.default, ModuleType):
            parameter = parameter.replace(default=_Name(parameter.default.__name__))
        if parameter.name != "self":
            parameters.append(parameter.replace(annotation=parameter.empty))
    return f"{name}{inspect.Signature(parameters)}"


def paragraphs_of(thing: Any) -> list[str]:
    """The docstring up to its example, with its fields as items of a list."""
    text = inspect.cleandoc(thing.__doc__ or "").partition(">>>")[0].replace("``", "`")
    text = _FIELD.sub(r"- `\1`:", _SHARED_FIELD.sub("", text)).replace("\n    ", "\n  ")
    return [paragraph.strip() for paragraph in text.split("\n\n") if paragraph.strip()]


def _is_private(cls: type) -> bool:
    """Whether it is one of ours that no module exports."""
    is_ours = cls.__module__.startswith(("deap_canonical", "deap_mhc", "problems"))
    modules = map(importlib.import_module, MODULES)
    return is_ours and not any(cls.__name__ in module.__all__ for module in modules)


def members_of(cls: type) -> Iterator[str]:
    """A list item for each public method and property with a docstring."""
    # A public base has an entry of its own.
    private_bases = [base for base in cls.__bases__ if _is_private(base)]
    for owner in [cls, *private_bases]:
        for name, member in vars(owner).items():
            is_property = isinstance(member, property | cached_property)
            is_public = (is_property or inspect.isfunction(member)) and not name.startswith("_")
            if is_public and member.__doc__:
                title = name if is_property else call_of(name, member)
                text = textwrap.indent("\n".join(paragraphs_of(member)), "  ").lstrip()
                yield f"- `.{title}`: {text}"


def entry_of(name: str, thing: Any) -> Iterator[str]:
    yield f"### {name}"
    if not (inspect.isclass(thing) and issubclass(thing, str | Exception)):
        yield f"`{call_of(name, thing)}`"
    yield from paragraphs_of(thing)
    if inspect.isclass(thing) and (members := "\n".join(members_of(thing))):
        yield members


def section_of(module: ModuleType, described: list[Any]) -> Iterator[str]:
    """An entry for each name not yet described. The module's docstring covers its constants."""
    yield f"## {module.__name__}"
    yield from paragraphs_of(module)
    for name in module.__all__:
        thing = getattr(module, name)
        if (inspect.isclass(thing) or inspect.isfunction(thing)) and thing not in described:
            described.append(thing)
            yield from entry_of(name, thing)


def reference() -> str:
    blocks = [INTRODUCTION]
    described: list[Any] = []
    for name in MODULES:
        blocks += section_of(importlib.import_module(name), described)
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
