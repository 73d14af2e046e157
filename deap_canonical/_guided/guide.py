"""What the guided operators derive from a Logic, and their way from tree to rules and back."""

from deap import gp

from .._form.limits import Limits
from .._logic.gates import XOR
from .._logic.grammar import Grammar
from .._logic.parts import OPAQUE, Node
from .._logic.wanted import Wanted
from .._rule import TooLarge
from .forms import form_for
from .judge import Judge, Spans
from .ledger import Ledger, SampledRule, Subtree
from .memo import Memo


class Guide:
    def __init__(self, grammar: Grammar) -> None:
        assert grammar.samples
        self.grammar, self.wanted = grammar, grammar.tool(Wanted)
        self.judge, self.form = grammar.tool(Judge), grammar.tool(form_for)
        self._ledgers = Memo[Ledger](grammar.samples.count)
        # Whether the set can say things that rules of the bank's tests cannot, such as x + y < 1.
        self.has_more = any(
            part.role == XOR or (part.role == OPAQUE and not _is_plain_test(part.node, grammar))
            for part in grammar.primitives
        )
        # Where IF is all there is, and there are no constants, the inputs must serve as outcomes.
        self.outcomes = self.judge.labels
        if not self.form.conjoins and not all(self.wanted.nodes):
            leaves = [
                t.node for t in grammar.terminals if issubclass(t.node.ret, self.wanted.type_)
            ]
            plain = [node for node in leaves if not grammar.part(node).reads]
            self.outcomes = [self.outcome([node]) for node in plain]

    def read(self, nodes: list[Node]) -> Ledger:
        """A tree as rules. Raises CannotRun if it uses state."""
        key = tuple(map(id, nodes))
        if known := self._ledgers.get(key):
            return known
        nodes = list(nodes)
        ledger = Ledger(self.form.read(Spans(nodes, key)), self.judge.everything)
        return self._ledgers.keep(key, nodes, ledger, 3 * len(ledger.rules))

    def outcome(self, nodes: list[Node]) -> Subtree:
        return self.judge.outcome(Spans(nodes, tuple(map(id, nodes))), 0, len(nodes))

    def majority(self, rows: int) -> Subtree:
        return max(self.outcomes, key=lambda outcome: (outcome.rows & rows).bit_count())

    def fitted(
        self, rules: list[SampledRule], parent: gp.PrimitiveTree, limits: Limits
    ) -> list[Node]:
        """The rules as a tree. If it would pass the limits, those of least worth go."""
        while True:
            nodes = self.form.write(rules)
            is_low = len(nodes) <= limits.height or self.form.height(rules, nodes) <= limits.height
            if (is_low and len(nodes) <= limits.length) or limits.allow(nodes, parent):
                return nodes
            if len(rules) == 1:
                raise TooLarge
            least = min(range(len(rules) - 1), key=Ledger(rules, self.judge.everything).worth)
            rules = rules[:least] + rules[least + 1 :]


def _is_plain_test(node: gp.Primitive, grammar: Grammar) -> bool:
    """Whether a primitive gives a test, whose every use the bank is likely to hold."""
    meaning = grammar.part(node).meaning
    is_known = node.arity == 1 or bool(meaning and meaning.written_comparison)
    return is_known and grammar.holds_truth(node.ret) and node.ret is not node.args[0]
