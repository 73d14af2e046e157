"""Say what held a listing back, and what to pass to free it."""

from collections.abc import Iterable

from deap import gp

from .._logic.grammar import Grammar
from .._logic.parts import OPAQUE, OPERATORS, Part, subtree_end
from .._logic.readings import Readings
from .._rules.watchers import hands_on, keeps_kind, watched_by

ONLY_ON_CASES = "Exact on the cases only: on other inputs the tree may answer differently."
NO_NAN = "Holds where no compared value is NaN, as in the samples. Exports are exact for NaN too."
ROUNDED = "Rounding noise is left out of the numbers. Exports keep every digit."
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
    if (doubts := readings.doubts(tree)) and not is_trivial and _lost_logic(tree, readings, parts):
        lacking = readings.lacking_columns(tree)
        notes.append(
            f"Held back by {', '.join(lacking)}, which needs a column and is given a constant."
            if lacking
            else f"Held back by {', '.join(doubts)}, which may give values other than 0 and 1. "
            "If it never does, pass Logic(pset, boolean=True)."
        )
    is_unknown = grammar.survey.options.dtypes is None
    watchers = [
        watcher
        for start, watcher in enumerate(watched_by(parts, grammar))
        if watcher and not watcher.acts and parts[start].role in OPERATORS
        if not hands_on(parts[start], grammar)
        if not keeps_kind(parts[start : subtree_end(parts, start)])
    ]
    if watchers:
        note = f"Logic below {_names(watchers)} stays, since it may tell a constant from a column."
        is_narrow = grammar.survey.has_narrow_numbers and is_unknown
        notes.append(note + " If your columns have 64 bits, samples= may free it." * is_narrow)
    if grammar.survey.has_nullable_columns:
        note = "Held back by pandas' columns: with pd.NA, a test may be neither true nor false."
        notes.append(note + " If yours have none, pass some as samples=." * is_unknown)
    return notes + missed_conditionals(parts, grammar)


def _lost_logic(tree: gp.PrimitiveTree, readings: Readings, parts: list[Part]) -> bool:
    """Whether a gate, or the truth of the result, would count if there were no doubts."""
    bold = readings.varying
    lost_gates = any(before.gate and not part.gate for before, part in zip(bold.parts(tree), parts))
    return lost_gates or (bold.is_boolean(bold.rule_type(tree)) and len(tree) > 1)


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

    names = dict.fromkeys(part.node.name for part in dict.fromkeys(parts) if is_suspect(part))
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
