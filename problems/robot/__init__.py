"""The wall-following robot of Bearpark and Keane (2008).

``PSET`` has IF, AND, OR and NOT, eight ``SENSORS`` that are true beside an obstacle, and four
``ACTIONS``. The first action that a tree reaches ends the step, even inside a condition, and
reaching none means WAIT. Of the ``WORLDS``, empty, pillar and 2pillars are the paper's, and cross,
stairs and alcoves are ours.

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
