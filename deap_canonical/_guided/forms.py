"""The three ways in which a set can hold a list of rules. Each reads what it writes."""

from deap_mhc._shared.height import tree_height

from .._form.writer import Piece, node_writer
from .._logic.gates import AND, NOT, OR
from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, CONDITIONALS, Node
from .._logic.wanted import Wanted
from .._rule import CannotSpell, Test
from .judge import Judge, Spans
from .ledger import OF_BRANCH, Condition, SampledRule, Subtree, passing_all
from .memo import Memo


class Nest:
    """Conditionals of one test each, whose arms hold further ones. Any set can spell these."""

    conjoins = False

    def __init__(self, grammar: Grammar) -> None:
        assert grammar.samples
        self._grammar, self._judge = grammar, grammar.tool(Judge)
        self._type, self._writer = grammar.tool(Wanted).type_, grammar.tool(node_writer)
        self._conditional = grammar.conditionals.get(self._type)
        self._links = Memo[SampledRule](grammar.samples.count)

    def rule(self, tests: list[Condition], outcome: Subtree) -> SampledRule:
        return SampledRule(tests, outcome, passing_all(tests, self._judge.everything))

    def only_sign(self, outcome: Subtree) -> bool | None:
        """The truth that a rule must ask of all its tests, where the set cannot negate them."""
        return None

    def read(self, tree: Spans) -> list[SampledRule]:
        rules, start = [], 0
        while self._is_link(tree.nodes[start]):
            then = tree.first_arm(start)
            rest = tree.end(then)
            key = tree.ids[start:rest]
            if not (rule := self._links.get(key)):
                tests = self._tests(tree, start, then)
                rule = self.rule(tests, self._judge.outcome(tree, then, rest))
                self._links.keep(key, tree.nodes[start:rest], rule, 2 + len(tests))
            rules.append(rule)
            start = rest
        return [*rules, self.rule([], self._judge.outcome(tree, start, len(tree.nodes)))]

    def write(self, rules: list[SampledRule]) -> list[Node]:
        nodes = _spelled(rules[-1].outcome)
        for rule in reversed(rules[:-1]):
            (test,), then = rule.tests, _spelled(rule.outcome)
            head = test.code.nodes if test.key == OF_BRANCH else [self._if(), *test.code.nodes]
            nodes = head + then + nodes if test.truth else head + nodes + then
        return nodes

    def height(self, rules: list[SampledRule], nodes: list[Node]) -> int:
        """The height of the nodes that ``write`` gave for these rules."""
        return tree_height(nodes)

    def _if(self) -> Node:
        if not self._conditional:
            raise CannotSpell
        return self._conditional.node

    def _is_link(self, node: Node) -> bool:
        part = self._grammar.part(node)
        return part.role in CONDITIONALS and node.args[-1] is self._type

    def _tests(self, tree: Spans, start: int, then: int) -> list[Condition]:
        if self._grammar.part(tree.nodes[start]).role == BRANCH:
            return [Test(self._judge.test(tree, start, then), True, OF_BRANCH)]
        return [Test(self._judge.test(tree, start + 1, then))]


class Chain(Nest):
    """IF(a AND b, outcome, the next rule)."""

    conjoins = True

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        gates = [(part, part.gate) for part in grammar.primitives if part.gate]
        self._as_and = {part: gate.as_junction(AND) for part, gate in gates if gate.arity == 2}

    def write(self, rules: list[SampledRule]) -> list[Node]:
        nodes = []
        for rule in rules[:-1]:
            if not rule.written:
                condition = self._writer.conjunction(_pieces(rule))
                rule.written = Test([self._if(), *condition, *_spelled(rule.outcome)])
            nodes += rule.written.code
        return nodes + _spelled(rules[-1].outcome)

    def height(self, rules: list[SampledRule], nodes: list[Node]) -> int:
        for rule in rules:
            rule.height = rule.height or tree_height(
                (rule.written or Test(rule.outcome.nodes)).code
            )
        return max([depth + rule.height for depth, rule in enumerate(rules)])

    def _tests(self, tree: Spans, start: int, then: int) -> list[Condition]:
        return self._conjuncts(tree, start + 1, True)

    def _conjuncts(self, tree: Spans, start: int, truth: bool) -> list[Condition]:
        """The tests that must all hold for a subtree to have this truth."""
        tests, pending = [], [(start, truth)]
        while pending:
            start, truth = self._past_negations(tree, *pending.pop())
            signs = self._as_and.get(self._grammar.part(tree.nodes[start]))
            if signs and signs[1] == truth:
                pending += (tree.end(start + 1), signs[0]), (start + 1, signs[0])
            else:
                tests.append(Test(self._judge.test(tree, start, tree.end(start)), truth))
        return tests

    def _past_negations(self, tree: Spans, start: int, truth: bool) -> tuple[int, bool]:
        while self._negates(tree, start):
            start, truth = start + 1, not truth
        return start, truth

    def _negates(self, tree: Spans, start: int) -> bool:
        """Whether a node is NOT, or a gate such as NAND that is used as one."""
        part = self._grammar.part(tree.nodes[start])
        if not part.gate or part.arity != 2 or NOT in self._writer.symbols:
            return part.role == NOT
        second, end = tree.end(start + 1), tree.end(start)
        if tree.nodes[start + 1 : second] == tree.nodes[second:end]:
            return all(part.gate.result([a, a]) != a for a in (True, False))
        if end - second > second - start:
            return False
        rows = self._judge.test(tree, second, end).rows
        is_constant = rows in (0, self._judge.everything)
        return is_constant and all(part.gate.result([a, bool(rows)]) != a for a in (True, False))


class Gates(Chain):
    """Without IF: OR(tests, the next rule) gives true, and AND(NOT tests, the next rule) false."""

    def only_sign(self, outcome: Subtree) -> bool | None:
        return None if self._writer.negates else outcome is self._judge.labels[True]

    def read(self, tree: Spans) -> list[SampledRule]:
        rules, labels = [], self._judge.labels
        start, truth = self._past_negations(tree, 0, True)
        while signs := self._as_and.get(self._grammar.part(tree.nodes[start])):
            gives_true, rest = signs[1] != truth, tree.end(start + 1)
            key = (gives_true, *tree.ids[start:rest])
            if not (rule := self._links.get(key)):
                rule = self.rule(self._conjuncts(tree, start + 1, not signs[0]), labels[gives_true])
                self._links.keep(key, tree.nodes[start:rest], rule, 1 + len(rule.tests))
            rules.append(rule)
            start, truth = self._past_negations(tree, rest, signs[0] != gives_true)
        last = self.rule(
            [Test(self._judge.test(tree, start, tree.end(start)), truth)], labels[True]
        )
        if last.holds in (0, self._judge.everything):
            return [*rules, self.rule([], labels[bool(last.holds)])]
        return [*rules, last, self.rule([], labels[False])]

    def write(self, rules: list[SampledRule]) -> list[Node]:
        writer, true = self._writer, self._judge.labels[True]
        default = rules[-1].outcome
        if len(rules) == 1:
            return _spelled(default)
        spare = rules[0].tests[0].code.nodes
        # Without a constant to end on, the last condition stands as the result.
        rest = Test(default.nodes) if default.nodes else None
        for rule in reversed(rules[:-1]):
            if not rule.written:
                pieces, negated = _pieces(rule), [piece.negated() for piece in _pieces(rule)]
                junction = (AND, pieces) if rule.outcome is true else (OR, negated)
                rule.written = writer.join(*junction)
            if rest:
                rest = writer.join(OR if rule.outcome is true else AND, [rule.written, rest], spare)
            elif rule.outcome is not default:
                rest = rule.written
        if not rest:
            raise CannotSpell
        return writer.signed(rest, spare)

    height = Nest.height


def form_for(grammar: Grammar) -> Nest:
    wanted, writer = grammar.tool(Wanted), grammar.tool(node_writer)
    has_branch = any(
        p.role == BRANCH and p.node.args[-1] is wanted.type_ for p in grammar.primitives
    )
    if has_branch:
        return Nest(grammar)
    if wanted.type_ in grammar.conditionals and writer.conjoins and all(wanted.nodes):
        return Chain(grammar)
    has_junctions = writer.conjoins or writer.symbols.keys() >= {AND, OR}
    if wanted.is_truth and (has_junctions or wanted.type_ not in grammar.conditionals):
        return Gates(grammar)
    return Nest(grammar)


def _pieces(rule: SampledRule) -> list[Piece]:
    return [Test(test.code.nodes, test.truth) for test in rule.tests]


def _spelled(outcome: Subtree) -> list[Node]:
    if not outcome.nodes:
        raise CannotSpell
    return outcome.nodes[:]
