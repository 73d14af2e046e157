"""Step through a function's bytecode without running it, knowing only the kind of each value.

Bytecode needs no source file, so lambdas and notebook cells are read like any other code. An
instruction that is not listed here, as on a newer Python, only ends the proof.
"""

import dis
import enum
import functools
import inspect
import re
import types
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from .known import known_function


class Unproven(Exception):
    """The code may change state."""


class Kind(enum.IntEnum):
    """What is known of a value. Where two ways meet, the later of the first four holds."""

    FRESH = 0  # made here, so that writing into it changes nothing outside
    DATA = 1  # a number, a string, a column, or a container of those
    BOX = 2  # safe to index and to loop over, but it may hold anything
    FOREIGN = 3  # anything: only operators are taken to be harmless on it
    OBJECT = 4  # the very object `thing`: a function, a module, a class or an instance
    METHOD = 5  # the method of data that `thing` names
    NULL = 6  # the filler that CPython puts beside a callable


class Value(NamedTuple):
    kind: Kind
    thing: Any = None

    def joined(self, other: "Value") -> "Value":
        if self.kind == other.kind and self.thing is other.thing:
            return self
        return Value(min(max(self.kind, other.kind), Kind.FOREIGN))


FRESH, DATA, BOX, FOREIGN = map(Value, (Kind.FRESH, Kind.DATA, Kind.BOX, Kind.FOREIGN))
_NULL, _EMPTY = Value(Kind.NULL), Value(Kind.BOX)
_CODE = type, types.CodeType, types.ModuleType, functools.partial

_KEEPS_VALUES = re.compile(
    "NOP|NOT_TAKEN|RESUME|EXTENDED_ARG|MAKE_CELL|COPY_FREE_VARS|GEN_START|RETURN_.*|POP_.*|END_FOR|"
    "JUMP_.*|LIST_APPEND|SET_ADD|MAP_ADD|DELETE_FAST|SETUP_FINALLY|RERAISE"
)
_COMPUTES = re.compile(
    "BINARY_.*|UNARY_.*|INPLACE_.*|COMPARE_OP|TO_BOOL|IS_OP|BUILD_SLICE|LOAD_SMALL_INT"
)
_BUILDS = re.compile("BUILD_(TUPLE|LIST|SET|MAP|CONST_KEY_MAP)")
_GIVES_ANYTHING = re.compile(
    "LOAD_CLOSURE|LOAD_COMMON_CONSTANT|YIELD_VALUE|CALL_INTRINSIC_1|PUSH_EXC_INFO|CHECK_EXC_MATCH|"
    "WITH_EXCEPT_START"
)
_ASKS = re.compile("LOAD_ATTR|LOAD_METHOD|EXTENDED_ARG")
_ENDS_BLOCK = re.compile("RETURN_(VALUE|CONST)|RERAISE|JUMP_(FORWARD|ABSOLUTE|BACKWARD.*)")
# These can tell a scalar from a constant column: Python raises where numpy gives infinity.
_TELLS_APART = re.compile("IS_OP|.*_NONE|.*EXC_MATCH|.*(DIVIDE|MODULO|POWER|INVERT)")
_TELLING_SIGNS = ("/", "//", "%", "**")


class Judge(Protocol):
    """Decides all that reaches outside the code, and raises Unproven to object."""

    elementwise: bool

    def load(self, name: str, is_global: bool) -> Value: ...
    def attribute(self, owner: Value, name: str) -> Value: ...
    def call(self, callee: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value: ...
    def enter(self, manager: Value) -> Value: ...


def jumps_back(code: types.CodeType) -> Iterator[str]:
    """The instruction at the head of each loop."""
    steps = {step.offset: step for step in dis.get_instructions(code)}
    for step in steps.values():
        if _is_jump(step) and step.argval <= step.offset:
            yield steps[step.argval].opname


def _is_jump(step: dis.Instruction) -> bool:
    return step.opcode in dis.hasjrel or step.opcode in dis.hasjabs


def check(code: types.CodeType, variables: dict[str, Value], judge: Judge) -> None:
    """Raise Unproven unless the code is harmless, given the kinds of its parameters."""
    steps, before = list(dis.get_instructions(code)), None
    # A variable has one kind throughout, so go round until none widens.
    while before != (before := [(name, v.kind, id(v.thing)) for name, v in variables.items()]):
        _Walk(code, variables, judge).run(steps)


class _Walk:
    def __init__(self, code: types.CodeType, variables: dict[str, Value], judge: Judge) -> None:
        self._code, self._variables, self._judge = code, variables, judge
        self._stack: list[Value] = []
        self._keywords: tuple[str, ...] = ()

    def run(self, steps: list[dis.Instruction]) -> None:
        arriving: dict[int, list[list[Value]]] = {}
        falls_through = True
        for step in steps:
            stacks = arriving.pop(step.offset, []) + [self._stack] * falls_through
            self._stack = _merged(stacks)
            falls_through = not _ENDS_BLOCK.fullmatch(step.opname)
            if _is_jump(step):
                growth = dis.stack_effect(step.opcode, step.arg, jump=True)
                stack = self._stack[: max(0, len(self._stack) + growth)] + [FOREIGN] * growth
                arriving.setdefault(step.argval, []).append(stack)
            if _TELLS_APART.fullmatch(step.opname) or step.argrepr.rstrip("=") in _TELLING_SIGNS:
                self._judge.elementwise = False
            self._check_top(step.opname)
            self._step(step, step.opname, dis.stack_effect(step.opcode, step.arg, jump=False))

    def _check_top(self, next_step: str) -> None:
        """An outside instance may only be asked for an attribute: its operators are user's code."""
        if self._stack and _is_instance(self._stack[-1]) and not _ASKS.fullmatch(next_step):
            raise Unproven

    def _pop(self, count: int) -> list[Value]:
        """An exception handler starts with values that nothing here pushed."""
        return [self._stack.pop() if self._stack else FOREIGN for _ in range(count)][::-1]

    def _item(self, container: Value) -> Value:
        self._judge.elementwise = False
        if container.kind > Kind.BOX:
            raise Unproven  # it may be an iterator, or have a __getitem__ of its own
        return FOREIGN if container.kind == Kind.BOX else DATA

    def _step(self, step: dis.Instruction, name: str, growth: int) -> None:
        stack, judge = self._stack, self._judge
        if name.startswith(("LOAD_FAST", "STORE_FAST")) or name in ("LOAD_DEREF", "STORE_DEREF"):
            self._variable(step)
        elif name == "LOAD_CONST" or (name == "LOAD_COMMON_CONSTANT" and not callable(step.argval)):
            stack.append(Value(Kind.FRESH, step.argval))
        elif name == "LOAD_GLOBAL":
            stack += [_NULL] * (growth - 1) + [judge.load(step.argval, is_global=True)]
        elif name in ("LOAD_ATTR", "LOAD_METHOD"):
            found = judge.attribute(self._pop(1)[0], step.argval)
            stack += [_NULL] * growth + [found]
        elif name in ("SETUP_WITH", "BEFORE_WITH", "LOAD_SPECIAL"):
            stack += judge.enter(*self._pop(1)), _NULL if name == "LOAD_SPECIAL" else FRESH
        elif name in ("MAKE_FUNCTION", "SET_FUNCTION_ATTRIBUTE"):
            things = [value.thing for value in self._pop(1 - growth)]
            stack.append(Value(Kind.OBJECT, [t for t in things if hasattr(t, "co_code")][-1]))
        elif not (self._call(step) or self._shuffle(step) or self._index(step, growth)):
            self._compute(step, growth)

    def _variable(self, step: dis.Instruction) -> None:
        """Newer Pythons join two loads or stores into one instruction."""
        names = step.argval if isinstance(step.argval, tuple) else [step.argval]
        for verb, name in zip(re.findall("LOAD|STORE", step.opname), names):
            self._check_top("")
            if name in self._code.co_freevars:
                if verb == "STORE":
                    raise Unproven
                is_cell = step.opname != "LOAD_DEREF"
                self._stack.append(FOREIGN if is_cell else self._judge.load(name, is_global=False))
            elif verb == "LOAD" and name in self._code.co_cellvars and "FAST" in step.opname:
                self._stack.append(FOREIGN)  # the cell itself, for a closure
            elif verb == "LOAD":
                self._stack.append(self._variables.get(name, FRESH))
            else:
                (value,) = self._pop(1)
                self._variables[name] = self._variables.get(name, value).joined(value)

    def _call(self, step: dis.Instruction) -> bool:
        name, count = step.opname, step.arg or 0
        if name == "KW_NAMES":
            self._keywords = self._code.co_consts[count]
        elif name in ("CALL", "CALL_KW", "CALL_METHOD", "CALL_FUNCTION", "CALL_FUNCTION_KW"):
            names = self._pop(1)[0].thing if name.endswith("KW") else self._keywords
            values = self._pop(count + (1 if "FUNCTION" in name else 2))
            callee, *values = [value for value in values if value is not _NULL]
            split = len(values) - len(names)
            keywords = dict(zip(names, values[split:]))
            self._stack.append(self._judge.call(callee, values[:split], keywords))
            self._keywords = ()
        elif name == "DICT_MERGE":
            empty, merged = self._pop(2)
            self._stack.append(merged if empty is _EMPTY else BOX)
        elif name == "CALL_FUNCTION_EX":  # as a decorator hands on its own *args and **kwargs
            values = self._pop(1 - dis.stack_effect(step.opcode, step.arg))
            callee, *packs = [value for value in values if value is not _NULL]
            if any(pack.kind != Kind.BOX or pack.thing is None for pack in packs):
                raise Unproven
            keywords = packs[1].thing if packs[1:] else {}
            self._stack.append(self._judge.call(callee, list(packs[0].thing), keywords))
        elif (name, count) == ("BUILD_MAP", 0):
            self._stack.append(_EMPTY)
        elif name == "PUSH_NULL":
            self._stack.append(_NULL)
        elif name != "PRECALL":
            return False
        return True

    def _shuffle(self, step: dis.Instruction) -> bool:
        name = step.opname
        depth = {"DUP_TOP": 1, "ROT_TWO": 2, "ROT_THREE": 3, "ROT_FOUR": 4}.get(name, step.arg)
        if name not in ("COPY", "DUP_TOP", "SWAP") and not name.startswith("ROT_"):
            return False
        top = self._pop(depth or 0)
        if name == "SWAP":
            top[0], top[-1] = top[-1], top[0]
        self._stack += [top[-1], *top[:-1]] if name.startswith("ROT_") else top
        if name in ("COPY", "DUP_TOP"):
            self._stack.append(top[0])
        return True

    def _index(self, step: dis.Instruction, growth: int) -> bool:
        name, stack = step.opname, self._stack
        if name in ("BINARY_SUBSCR", "BINARY_SLICE") or (name, step.argrepr) == ("BINARY_OP", "[]"):
            stack.append(self._item(self._pop(1 - growth)[0]))
        elif name in ("STORE_SUBSCR", "STORE_SLICE"):
            self._judge.elementwise = False
            if self._pop(-growth)[1].kind != Kind.FRESH:
                raise Unproven
        elif name == "GET_ITER":
            self._item(container := self._pop(1)[0])
            stack += [container] + [_NULL] * growth
        elif name == "FOR_ITER":
            stack.append(self._item(next((v for v in stack[::-1] if v is not _NULL), FOREIGN)))
        elif name == "UNPACK_SEQUENCE":
            stack += [self._item(*self._pop(1))] * (growth + 1)
        elif name in ("LIST_EXTEND", "SET_UPDATE"):
            self._item(*self._pop(1))
        elif name == "CONTAINS_OP":
            self._item(self._pop(2)[1])
            stack.append(FRESH)
        else:
            return False
        return True

    def _compute(self, step: dis.Instruction, growth: int) -> None:
        name = step.opname
        if _KEEPS_VALUES.fullmatch(name):
            self._pop(-growth)
            self._stack += [FOREIGN] * growth
        elif _COMPUTES.fullmatch(name):
            operands = self._pop(1 - growth)
            writes = name.startswith("INPLACE") or (name == "BINARY_OP" and "=" in step.argrepr)
            if writes and operands[0].kind != Kind.FRESH:
                raise Unproven  # `x += 1` changes the caller's array
            holds_foreign = any(operand.kind == Kind.BOX for operand in operands)
            self._stack.append(BOX if holds_foreign else FRESH)
        elif _BUILDS.fullmatch(name) or _GIVES_ANYTHING.fullmatch(name):
            self._pop(1 - growth)
            self._stack.append(BOX if name.startswith("BUILD") else FOREIGN)
        else:
            raise Unproven


def _is_instance(value: Value) -> bool:
    is_code = inspect.isroutine(value.thing) or isinstance(value.thing, _CODE)
    return value.kind == Kind.OBJECT and not is_code and not known_function(value.thing)


def _merged(stacks: list[list[Value]]) -> list[Value]:
    """What holds whichever way led here. Stacks are lined up at their tops."""
    merged = stacks[0] if stacks else []
    for stack in stacks[1:]:
        merged = [a.joined(b) for a, b in zip(merged[::-1], stack[::-1])][::-1]
    return merged
