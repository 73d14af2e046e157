"""How a node is laid out in a 64-bit word for the kernels, and the gates' table as arrays."""

import numpy as np

from .._logic.gates import GATES, Arm
from .._logic.parts import BRANCH, CONDITIONALS, FALSE, OUTCOME, TRUE

WORD = 8  # bytes
# An opaque node has role 0.
ROLES = (None, TRUE, FALSE, OUTCOME, *GATES, BRANCH)
TRUE_ROLE, FALSE_ROLE, ACTION_ROLE, BRANCH_ROLE = map(ROLES.index, (TRUE, FALSE, OUTCOME, BRANCH))
ROLE_MASK = 15
# Whether the node is logic where a result stands, and in a condition; and whether it has a value
# of its own, such as an ephemeral constant. With samples, the number in the word that heads a test
# or an outcome stands for all of it.
IN_VALUE, IN_CONDITION, LITERAL, NUMBERED = 16, 32, 64, 128
ARITY_SHIFT, ARITY_MASK, NUMBER_SHIFT = 8, 0xFFFF, 32

# By role and the truth of the first operand: the operand that follows, or 0, and its negation.
ARMS = np.zeros((len(ROLES), 2, 2), np.int64)
# By role: the truth on which a chain goes on to its next rule, or -1 if the role heads no rule.
# So or(a, b) reads as if(a, true, b), and and(a, b) as if(not a, false, b).
LINKS = np.array([0 if role in CONDITIONALS else -1 for role in ROLES])
CHOOSES = np.array([role in CONDITIONALS for role in ROLES])
for _role, _gate in GATES.items():
    for _truth in (False, True):
        _arm = _gate.arm(_truth)
        ARMS[ROLES.index(_role), int(_truth)] = _arm.operand or 0, _arm.negated
        if _arm == Arm(1) and _gate.arm(not _truth) == Arm(None, not _truth):
            LINKS[ROLES.index(_role)] = _truth
