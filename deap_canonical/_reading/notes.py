"""Say what held a listing back, and what to pass to free it."""

from collections.abc import Iterable

from deap import gp

from .._form.watchers import hands_on, watched_by
from .._logic.grammar import Grammar
from .._logic.parts import OPAQUE, OPERATORS, Part
from .._logic.readings import Readings

ONLY_ON_CASES = "Exact on the cases only: on other inputs the tree may answer differently."
TOO_LARGE = "Shown as it is written: it has too many tests to be shortened."


def held_back(
    tree: gp.PrimitiveTree, readings: Readings, grammar: Grammar, is_trivial: bool
) -> list[str]:
    parts, notes = grammar.parts(tree), []
    if acting := [part for part in parts if part.acts]:
        note = f"Held back by {_names(acting)}, which may change state: every call runs, in order."
        if any(readings.survey.options.acts(part.node) is None for part in acting):
            note += (
                " To free those that do not, pass Logic(pset, effects=[names of those that do]),"
            )
            note += " or effects=() if none does."
        notes.append(note)
    bold = readings.varying.parts(tree)
    lost_gates = any(before.gate and not part.gate for before, part in zip(bold, parts))
    lost_result = readings.varying.is_boolean(grammar.rule_type(tree)) and len(tree) > 1
    if (doubts := readings.doubts(tree)) and (lost_gates or lost_result) and not is_trivial:
        lacking = readings.lacking_columns(tree)
        notes.append(
            f"Held back by {', '.join(lacking)}, which needs a column and is given a constant."
            if lacking
            else f"Held back by {', '.join(doubts)}, which may give values other than 0 and 1. "
            "If it never does, pass Logic(pset, boolean=True)."
        )
    watchers = [
        watcher
        for part, watcher in zip(parts, watched_by(parts, grammar))
        if watcher and not watcher.acts and part.role in OPERATORS and not hands_on(part, grammar)
    ]
    if watchers:
        notes.append(
            f"Logic below {_names(watchers)} stays, since it may tell a constant from a column."
        )
    if grammar.survey.options.has_nullable_columns:
        notes.append(
            "Held back by nullable columns: with pd.NA, a test may be neither true nor false."
        )
    return notes + missed_conditionals(parts, grammar)


def missed_conditionals(parts: list[Part], grammar: Grammar) -> list[str]:
    """Primitives that have the shape of an IF, and whose code is beyond proof."""

    def is_suspect(part: Part) -> bool:
        if part.role != OPAQUE or part.arity != 3 or not part.meaning:
            return False
        test, then, otherwise = part.node.args
        fits = test is grammar.truth_type and then is otherwise is part.node.ret
        return (
            fits
            and not part.meaning.proof.builds_closure
            and (test is not then or part is parts[0])
        )

    names = dict.fromkeys(part.node.name for part in parts if is_suspect(part))
    return [f"If {name} is an IF, pass Logic(pset, roles={{{name!r}: 'if'}})." for name in names]


def not_counted(parts: list[Part], unit: str) -> list[str]:
    note = f"The {unit}s are not used, since these may read state: "
    notes = []
    if primitives := [part for part in parts if part.reads and part.meaning]:
        notes.append(
            f"{note}{_names(primitives)}. A global that never changes can be a default argument."
        )
    if terminals := [part for part in parts if part.reads and not part.meaning]:
        notes.append(
            f"{note}{_names(terminals)}. A constant can be added to the set without a name."
        )
    return notes


def _names(parts: Iterable[Part]) -> str:
    return ", ".join(dict.fromkeys(part.node.name for part in parts))
