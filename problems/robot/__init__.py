"""The wall-following robot of Bearpark and Keane (2008).

>>> from problems import robot
>>> robot.load("empty").evaluate(robot.parse("IF(F, LEFT, MOVE)"))
(7168,)
"""

from typing import TYPE_CHECKING

from problems._lazy import lazy_exports

__all__ = ["ACTIONS", "PSET", "SENSORS", "WORLDS", "World", "load", "parse", "register"]

if TYPE_CHECKING:
    from problems.robot._language import ACTIONS, PSET, SENSORS, parse
    from problems.robot._problem import WORLDS, load, register
    from problems.robot._world import World
else:
    __getattr__, __dir__ = lazy_exports(__name__, "_language", "_world", "_problem")
