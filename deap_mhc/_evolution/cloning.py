"""What `toolbox.clone` does, sooner: a deep copy costs more than all the rest of a child."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

IMMUTABLE = frozenset({int, float, complex, bool, str, bytes, type(None)})
_COPY_HOOKS = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__")


def cloner(toolbox: Any, example: Any) -> Callable[[Any], Any]:
    """A function that clones individuals like `example`. A user's own `clone` is kept."""
    clone = toolbox.clone
    if getattr(clone, "func", None) is not deepcopy or clone.args or clone.keywords:
        return clone
    if hasattr(example, "__deepcopy__"):
        return _clone_by_its_method
    return _clone_list if _is_plain_list(type(example)) else clone


def _is_plain_list(kind: type) -> bool:
    """Whether a copy is the genes and the `__dict__`, as for a list from `deap.creator`."""
    return (
        issubclass(kind, list)
        and not hasattr(kind, "__slots__")
        and all(getattr(kind, hook, None) is getattr(list, hook, None) for hook in _COPY_HOOKS)
    )


def _clone_by_its_method(individual: Any) -> Any:
    return individual.__deepcopy__({})


def _clone_list(individual: Any) -> Any:
    genes = list.copy(individual)
    if not IMMUTABLE.issuperset(map(type, genes)):
        return deepcopy(individual)
    clone = list.__new__(type(individual))
    list.extend(clone, genes)
    memo = {id(individual): clone}
    for name, value in individual.__dict__.items():
        clone.__dict__[name] = deepcopy(value, memo)
    return clone
