"""The robot has no memory: a tree is a table of actions, and a run a walk through an array."""

from typing import Any

import numpy as np

from deap_mhc._shared.jit import kernel

# Codes 0-7 are the sensors and 8-11 the actions.
FIRST_ACTION, IF, AND, OR, NOT = 8, 12, 13, 14, 15
_CODE = "Bytes(uint8, 1, 'C', readonly=True)"


@kernel(f"uint8[::1]({_CODE}, int64[:, ::1])")
def action_table(code: bytes, sensors: Any) -> Any:
    """The action for each sensor pattern, 64 patterns at a time. Empty for a malformed tree."""
    table = np.zeros(64 * len(sensors), np.uint8)
    # A value is three bit planes: is it an action; its low bit, or its truth; its high bit.
    stack = np.zeros((len(code) + 3, 3), np.int64)
    for word in range(len(sensors)):
        top = 2
        for position in range(len(code) - 1, -1, -1):
            op = code[position]
            if op < IF:
                top += 1
                action = np.int64(op) - FIRST_ACTION
                stack[top, 0] = -1 if action >= 0 else 0
                stack[top, 1] = -(action & 1) if action >= 0 else sensors[word, op]
                stack[top, 2] = -(action >> 1) if action >= 0 else 0
                continue
            halts, low = stack[top, 0], stack[top, 1]
            arity = 3 if op == IF else 1 if op == NOT else 2
            if top - arity < 2:
                return table[:0]
            if op == NOT:
                stack[top, 1] = low ^ ~halts
                continue
            second = ~halts & (~low if op == OR else low)
            third = ~halts & ~low if op == IF else 0
            for plane in range(3):
                stack[top - arity + 1, plane] = (
                    stack[top, plane] & ~(second | third)
                    | stack[top - 1, plane] & second
                    | stack[top - 2, plane] & third
                )
            top -= arity - 1
        if top != 3:
            return table[:0]
        low, high = stack[3, 0] & stack[3, 1], stack[3, 0] & stack[3, 2]
        for bit in range(64):
            table[64 * word + bit] = (low >> bit & 1) | (high >> bit & 1) << 1
    return table


@kernel(f"int64({_CODE}, int64[:, ::1], int32[:, ::1], int64)")
def score(code: bytes, sensors: Any, gates: Any, fuel: int) -> int:
    """Targets visited, summed over all gates, in time linear in the gates. -1 if malformed.

    A row of ``gates`` holds the gate after each of the four actions, its sensor pattern and its
    target, which is 0 for none. Every walk runs into a cycle, so walks are grown backwards from
    each cycle, with a sliding count of the targets within ``fuel`` steps.
    """
    table = action_table(code, sensors)
    if not len(table):
        return -1
    size = len(gates)
    work = np.zeros(7 * size + 2, np.int32)
    after, sibling, child = work[:size], work[size : 2 * size], work[2 * size : 3 * size]
    seen, visits = work[3 * size : 4 * size], work[4 * size : 5 * size + 1]
    walk = work[5 * size + 1 :]
    child[:] = -1
    for gate in range(size):
        following = gates[gate, table[gates[gate, 4]]]
        after[gate], sibling[gate], child[following] = following, child[following], gate

    total = 0
    for first in range(size):
        if seen[first]:
            continue
        root = first
        while not seen[root]:
            seen[root] = 1
            root = after[root]
        lap, gate = 1, after[root]
        while gate != root:
            lap, gate = lap + 1, after[gate]
        # "No target" starts with a count that never falls to zero, so it never scores.
        visits[0], distinct = size + size, 0
        for depth in range(lap - 1, -1, -1):
            gate = after[gate]
            walk[depth] = target = gates[gate, 5]
            if lap - depth <= fuel + 1:
                distinct += visits[target] == 0
                visits[target] += 1
        depth, gate, entering = lap, root, True
        while True:
            step = 1 if entering else -1
            if entering:
                walk[depth] = gates[gate, 5]
                seen[gate] = 1
            target = walk[depth]
            distinct += int(visits[target] + step > 0) - int(visits[target] > 0)
            visits[target] += step
            if depth > fuel:
                target = walk[depth - fuel - 1]
                distinct += int(visits[target] - step > 0) - int(visits[target] > 0)
                visits[target] -= step
            if entering:
                total += distinct
            elif gate == root:
                break
            following = child[gate] if entering else sibling[gate]
            if following == root:
                following = sibling[root]
            if following >= 0:
                depth, gate, entering = depth + entering, following, True
            elif entering:
                entering = False
            else:
                depth, gate = depth - 1, after[gate]
        for depth in range(lap):
            visits[walk[depth]] = 0
    return total
