"""Four of gymnasium's classic control tasks, compiled together with a policy's tree.

The equations and constants are those of MountainCar-v0, CartPole-v1, Acrobot-v1 and Pendulum-v1.
"""

import math
from typing import Any

import numpy as np

from deap_mhc._shared.jit import helper, kernel

MOUNTAIN_CAR, CART_POLE, ACROBOT, PENDULUM = range(4)
# A program has a row for each node: one of these, and a constant's value or an input's place.
CONSTANT, INPUT, NOT, IF, AND, OR, LESS, ADD, SUB, MUL = range(10)


@helper
def _act(program: Any, seen: Any, stack: Any) -> float:
    top = 0
    for at in range(len(program) - 1, -1, -1):
        kind, value = program[at, 0], program[at, 1]
        first, second = stack[top], stack[top - 1]
        if kind <= INPUT:
            top, result = top + 1, seen[int(value)] if kind == INPUT else value
        elif kind == NOT:
            result = 1 - first
        elif kind == IF:
            top, result = top - 2, second if first else stack[top - 2]
        elif kind == LESS:
            top, result = top - 1, first < second
        elif kind == OR:
            top, result = top - 1, max(first, second)
        elif kind == AND or kind == MUL:
            top, result = top - 1, first * second
        else:
            top, result = top - 1, first + second if kind == ADD else first - second
        stack[top] = result
    return stack[top]


@helper
def _drive(state: Any, action: float) -> bool:
    speed = state[1] + (0.001 * (action - 1) - 0.0025 * math.cos(3 * state[0]))
    speed = min(max(speed, -0.07), 0.07)
    place = min(max(state[0] + speed, -1.2), 0.6)
    state[0], state[1] = place, 0.0 if place == -1.2 and speed < 0 else speed
    return place >= 0.5 and speed >= 0


@helper
def _balance(state: Any, action: float) -> bool:
    speed, angle, spin = state[1], state[2], state[3]
    sin, cos = math.sin(angle), math.cos(angle)
    push = ((10.0 if action else -10.0) + 0.05 * spin * spin * sin) / 1.1
    turn = (9.8 * sin - cos * push) / (0.5 * (4 / 3 - 0.1 * cos * cos / 1.1))
    state[0] += 0.02 * speed
    state[1] += 0.02 * (push - 0.05 * turn * cos / 1.1)
    state[2] += 0.02 * spin
    state[3] += 0.02 * turn
    return abs(state[0]) > 2.4 or abs(state[2]) > math.radians(12)


@helper
def _accelerations(
    upper: float, lower: float, spin1: float, spin2: float, torque: float
) -> tuple[float, float]:
    sin, cos = math.sin(lower), math.cos(lower)
    inertia, coupling = 3.5 + cos, 1.25 + 0.5 * cos
    weight = 4.9 * math.sin(upper + lower)
    pull = 14.7 * math.sin(upper) + weight - sin * spin2 * (0.5 * spin2 + spin1)
    net = torque + coupling / inertia * pull - 0.5 * spin1 * spin1 * sin - weight
    second = net / (1.25 - coupling * coupling / inertia)
    return -(coupling * second + pull) / inertia, second


@helper
def _swing(state: Any, action: float) -> bool:
    """One Runge-Kutta step of 0.2 seconds."""
    upper, lower, spin1, spin2 = state[0], state[1], state[2], state[3]
    rates = (0.0, 0.0, 0.0, 0.0)
    for ahead, weight in ((0.0, 1.0), (0.1, 2.0), (0.1, 2.0), (0.2, 1.0)):
        spins = spin1 + ahead * rates[2], spin2 + ahead * rates[3]
        angles = upper + ahead * rates[0], lower + ahead * rates[1]
        rates = spins + _accelerations(angles[0], angles[1], spins[0], spins[1], action - 1.0)
        for index in range(4):
            state[index] += 0.2 / 6 * weight * rates[index]
    state[2] = min(max(state[2], -4 * math.pi), 4 * math.pi)
    state[3] = min(max(state[3], -9 * math.pi), 9 * math.pi)
    return -math.cos(state[0]) - math.cos(state[0] + state[1]) > 1


@helper
def _turn(state: Any, action: float) -> float:
    """The reward of a step."""
    torque, angle = min(max(action, -2.0), 2.0), (state[0] + math.pi) % (2 * math.pi) - math.pi
    cost = angle**2 + 0.1 * state[1] ** 2 + 0.001 * torque**2
    state[1] = min(max(state[1] + 0.05 * (15 * math.sin(state[0]) + 3 * torque), -8.0), 8.0)
    state[0] += 0.05 * state[1]
    return -cost


@helper
def _observe(task: int, state: Any, seen: Any) -> None:
    if task == ACROBOT:
        seen[0], seen[1] = math.cos(state[0]), math.sin(state[0])
        seen[2], seen[3] = math.cos(state[1]), math.sin(state[1])
        seen[4], seen[5] = state[2], state[3]
    elif task == PENDULUM:
        seen[0], seen[1], seen[2] = math.cos(state[0]), math.sin(state[0]), state[1]
    else:
        for index in range(len(state)):
            seen[index] = state[index]


@kernel("float64(int64, float64[:, ::1], float64[::1])")
def episode(task: int, program: Any, state: Any) -> float:
    """The return of a program from a starting state, which it changes."""
    seen, stack = np.zeros(6, np.float32), np.zeros(len(program) + 1)
    total = 0.0
    for _ in range(200 if task in (MOUNTAIN_CAR, PENDULUM) else 500):
        _observe(task, state, seen)
        action = _act(program, seen, stack)
        if task == MOUNTAIN_CAR:
            is_over, reward = _drive(state, action), -1.0
        elif task == CART_POLE:
            is_over, reward = _balance(state, action), 1.0
        elif task == PENDULUM:
            is_over, reward = False, _turn(state, action)
        else:
            is_over = _swing(state, action)
            reward = 0.0 if is_over else -1.0
        total += reward
        if is_over:
            break
    return total
