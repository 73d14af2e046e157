"""Write a program's steps as infix text, in time and space that follow their number."""

from collections import Counter
from collections.abc import Sequence

from problems.stack_machine._instructions import Gene

_INFIX: dict[Gene, tuple[str, int]] = {
    "OR": ("|", 1),
    "XOR": ("^", 1),
    "AND": ("&", 1),
    "ADD": ("+", 2),
    "SUB": ("-", 2),
    "MUL": ("*", 3),
    "DIV": ("/", 3),
}


def formula(program: Sequence[Gene], steps: list[list[int]], inputs: Sequence[str]) -> str:
    """Name each computed value that is used twice: written out, n of them take 2**n terms."""
    if not steps:
        return "0"
    prefix = "t"
    while any(name.startswith(prefix) and name[len(prefix) :].isdigit() for name in inputs):
        prefix += "t"
    uses = Counter(operand for _, *operands in steps for operand in operands)
    shared = [step for step, (_, left, _) in enumerate(steps) if left >= 0 and uses[step] > 1]
    names = {step: f"{prefix}{number}" for number, step in enumerate(shared, 1)}

    def expression(root: int) -> str:
        pieces: list[str] = []
        pending: list[str | tuple[int, Gene, bool]] = [(root, "", True)]
        while pending:
            item = pending.pop()
            if isinstance(item, str):
                pieces.append(item)
                continue
            step, outer, on_left = item
            position, left, right = steps[step]
            gene = program[position]
            if step != root and step in names:
                pieces.append(names[step])
            elif left < 0:
                pieces.append(str(gene))
            elif gene in _INFIX:
                opening, closing = ("(", ")") if _needs_brackets(gene, outer, on_left) else ("", "")
                pieces.append(opening)
                pending += closing, (right, gene, False), f" {_INFIX[gene][0]} ", (left, gene, True)
            else:
                pieces.append("~" if gene == "NOT" else f"{str(gene).lower()}(")
                pending.append("" if gene == "NOT" else ")")
                if right >= 0:
                    pending += (right, "", True), ", "
                pending.append((left, "NOT" if gene == "NOT" else "", True))
        return "".join(pieces)

    definitions = [f"{names[step]} = {expression(step)}" for step in shared]
    return "; ".join([*definitions, expression(len(steps) - 1)])


def _needs_brackets(inner: Gene, outer: Gene, on_left: bool) -> bool:
    if outer not in _INFIX:
        return outer == "NOT"
    level, outer_level = _INFIX[inner][1], _INFIX[outer][1]
    if level == 1:  # few readers know the precedence of gates
        return inner != outer
    return level < outer_level or (level == outer_level and not on_left)
