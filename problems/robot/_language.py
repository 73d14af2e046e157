"""The robot's primitives. An action is a string, which every primitive passes upward."""

import re

from deap import gp

SENSORS = ("F", "FR", "R", "BR", "B", "BL", "L", "FL")
ACTIONS = ("WAIT", "MOVE", "RIGHT", "LEFT")

Value = bool | str


def if_(condition: Value, then: Value, otherwise: Value) -> Value:
    if isinstance(condition, str):
        return condition
    return then if condition else otherwise


def and_(first: Value, second: Value) -> Value:
    return first if isinstance(first, str) or not first else second


def or_(first: Value, second: Value) -> Value:
    return first or second


def not_(value: Value) -> Value:
    return value if isinstance(value, str) else not value


PSET = gp.PrimitiveSet("ROBOT", len(SENSORS))
PSET.renameArguments(**{f"ARG{index}": name for index, name in enumerate(SENSORS)})
PSET.addPrimitive(if_, 3, name="IF")
PSET.addPrimitive(and_, 2, name="AND")
PSET.addPrimitive(or_, 2, name="OR")
PSET.addPrimitive(not_, 1, name="NOT")
for _action in ("MOVE", "RIGHT", "LEFT", "WAIT"):
    PSET.addTerminal(_action, name=_action)


def parse(text: str) -> gp.PrimitiveTree:
    """The tree that prints as ``text``."""
    words = re.findall(r"[^\s(),]+", text)
    if unknown := [word for word in words if word not in PSET.mapping]:
        raise ValueError(f"{unknown[0]!r} is not in robot.PSET")
    return gp.PrimitiveTree(PSET.mapping[word] for word in words)
