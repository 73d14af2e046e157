"""Choose how boldly a set is read. Variation may guess, and an exact rewrite may not."""

from collections.abc import Sequence

from deap import gp

from .gates import GATES, IF
from .grammar import Grammar
from .inputs import Cases, Samples
from .parts import BRANCH, CONDITIONALS, OPAQUE, TEST, VARIABLE, Node, Part
from .roles import Meaning
from .survey import Survey
from .tracing import MASKED

# To vary trees; to write an equal tree; and only to look at one, where types do not matter.
VARY, REWRITE, READ = "vary", "rewrite", "read"


class Readings:
    """The grammars of one survey. For most sets they are all the same one."""

    def __init__(self, survey: Survey, cases: Cases | None, samples: Samples | None) -> None:
        self.survey, self._cases, self._samples = survey, cases, samples
        self._by_use: dict[tuple[str, bool, bool, bool], Grammar] = {}
        self._by_roles: dict[tuple[tuple[str, ...], bool, bool, bool], Grammar] = {}
        self.varying = self.grammar(VARY, survey.boolean, with_cases=True)
        parts = self.varying.primitives + self.varying.terminals
        self._needs_columns = any(meaning.needs_columns for meaning in survey.meanings)
        self._has_effects = any(part.acts for part in parts)
        draws_truth = any(survey.holds_truth(each.ret) for each in self.varying.ephemerals)
        self._may_doubt = survey.boolean and (
            bool(survey.doubted) or self._needs_columns or draws_truth
        )

    def grammar(
        self, use: str, boolean: bool, with_cases: bool, runs_closures: bool = False
    ) -> Grammar:
        key = use, boolean, with_cases and self._cases is not None, runs_closures
        if key not in self._by_use:
            roles = tuple(self.role(meaning, use, boolean) for meaning in self.survey.meanings)
            cases = self._cases if with_cases else None
            grammar = Grammar(self.survey, roles, boolean, cases, self._samples, runs_closures)
            self._by_use[key] = self._by_roles.setdefault((roles, *key[1:]), grammar)
        return self._by_use[key]

    def role(self, meaning: Meaning, use: str, boolean: bool) -> str:
        role = self.survey.role(meaning, boolean)
        node, truth_type = meaning.node, self.survey.truth_type
        if use == VARY and role == BRANCH and node.args[0] is truth_type:
            return IF if meaning.is_guarded_if() else BRANCH
        # A gate that takes only a subclass cannot be written around any test.
        is_narrow = role in GATES and role != IF and set(node.args) != {truth_type}
        return OPAQUE if is_narrow and use != READ else role

    def exact(self, use: str, *trees: gp.PrimitiveTree, with_cases: bool = True) -> Grammar:
        """A grammar whose every claim is proven for these trees."""
        for tree in trees:
            self.varying.rule_type(tree)
        boolean = self.survey.boolean and not any(map(self.doubts, trees))
        if self._has_effects and any(p.acts for t in trees for p in self.varying.parts(t)):
            with_cases = False  # an effect may change the arguments
        boolean = boolean and not self.survey.has_nullable_columns
        return self.grammar(use, boolean, with_cases, any(map(self._tests_a_closure, trees)))

    def _tests_a_closure(self, tree: Sequence[Node]) -> bool:
        """Whether a closure that may change state is run for its result, not just chosen."""
        grammar, pending = self.varying, [False]
        for part in grammar.parts(tree) if grammar.deferring else ():
            is_tested = pending.pop()
            if is_tested and part in grammar.deferring:
                return True
            is_lazy = self.survey.options.declared_role(part.node) is not None
            has_arms = part.role in CONDITIONALS and not grammar.is_boolean(part.node.args[-1])
            pending += [is_tested] * 2 * has_arms
            pending += [is_tested or is_lazy] * (part.arity - 2 * has_arms)
        return False

    def doubts(self, tree: Sequence[Node]) -> list[str]:
        """The nodes of a tree that may give a condition some value other than 0 or 1."""
        if not self._may_doubt:
            return []
        doubts = [
            part.node.name if part.meaning else part.node.format()
            for part in self.varying.parts(tree)
            if part.node.name in self.survey.doubted or self._is_other_literal(part)
        ]
        return list(dict.fromkeys(doubts + self.lacking_columns(tree)))

    def _is_other_literal(self, part: Part) -> bool:
        is_literal = part.role == TEST and part.value is not VARIABLE
        return is_literal and self.survey.holds_truth(part.node.ret)

    def lacking_columns(self, tree: Sequence[Node]) -> list[str]:
        """The primitives, such as ``~`` and ``.where``, that need a column and get a scalar."""
        if not self._needs_columns:
            return []
        lacking: list[str] = []
        is_column: list[bool] = []
        for part in reversed(self.varying.parts(tree)):
            operands = [is_column.pop() for _ in range(part.arity)]
            meaning = part.meaning
            if meaning and meaning.needs_columns:
                takes_any_last = meaning.term and meaning.term.head == MASKED
                if not all(operands[:-1] if takes_any_last else operands):
                    lacking.append(part.node.name)
            is_column.append(part.is_input or part.reads or any(operands))
        return lacking
