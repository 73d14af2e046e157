"""``toolbox.clone`` and ``gp.staticLimit`` without deep copies, which would swamp the timings."""

from collections.abc import Callable
from typing import Any

from problems._individuals import TreeMax

Operator = Callable[..., Any]


def quick_clone(tree: Any) -> Any:
    clone = TreeMax(tree)
    clone.fitness.wvalues = tree.fitness.wvalues
    return clone


def within(is_allowed: Callable[[Any], bool]) -> Callable[[Operator], Operator]:
    """A decorator that gives back the parent of any child that is not allowed."""

    def decorate(vary: Operator) -> Operator:
        def limited(*trees: Any, **options: Any) -> list[Any]:
            parents = [*map(TreeMax, trees)]
            children = vary(*trees, **options)
            return [new if is_allowed(new) else old for new, old in zip(children, parents)]

        return limited

    return decorate
