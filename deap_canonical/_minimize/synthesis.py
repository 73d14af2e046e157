"""Build short logic afresh from what it has to do, as a decision tree or as a rule list."""

from collections import Counter
from collections.abc import Sequence

from .._logic.parts import NO, TEST, YES, Part, as_test
from .._rules.rule_list import Rule, RuleList, Test, TooLarge
from .meaning import Expr
from .space import InputSet, Space, tests_in

# Each possible outcome, with the inputs on which it is right. These sets may overlap.
Valid = dict[Part, InputSet]

_MOST_CHOICES = 64


def choices(expr: Expr, space: Space, default: Part | None) -> tuple[list[Part], Valid]:
    """The tests to choose from, and the outcomes. A Boolean result may also be a test's."""
    tests = tests_in(expr.parts())
    valid = expr.table(space, default)
    if YES in valid and NO in valid:
        for test in tests:
            if test.role == TEST:
                passing = space.passing[test]
                valid[test] = valid[YES] & passing | valid[NO] ^ (valid[NO] & passing)
    return tests, valid


def is_tractable(tests: Sequence[Part], valid: Valid, space: Space) -> bool:
    return not space.symbolic and max(len(tests), len(valid)) <= _MOST_CHOICES


def best_split(tests: Sequence[Part], valid: Valid, space: Space, inputs: InputSet) -> Part:
    """The test after which the best single outcome of each side is right most often."""
    right = [(within, within.bit_count()) for each in valid.values() if (within := each & inputs)]
    truths = [valid[result] for result in (YES, NO) if result in valid]
    total = inputs.bit_count()
    best, best_score = tests[0], -1.0
    for test in tests:
        passing = space.passing[test] & inputs
        if passing and passing != inputs:
            # A test that alone forces a truth value factors out as a plain AND or OR.
            if any(each & side == side for each in truths for side in (passing, inputs ^ passing)):
                return test
            count = passing.bit_count()
            then = otherwise = 0
            for within, size in right:
                passed = (within & passing).bit_count()
                if passed > then:
                    then = passed
                if size - passed > otherwise:
                    otherwise = size - passed
            # Squares favour a split that settles one side for good.
            score = then * then / count + otherwise * otherwise / (total - count)
            if score > best_score:
                best, best_score = test, score
    return best


class SparseChoices:
    """For diagrams, on which scoring every test is too dear: split on the most used test first."""

    def __init__(self, expr: Expr, space: Space, default: Part | None) -> None:
        self._space, self._table = space, expr.table(space, default)
        uses = Counter(part for part in expr.parts() if part in space.passing)
        self.tests = [test for test, _ in uses.most_common()]
        self.repeats_tests = uses.total() >= 2 * len(uses)
        self._levels = {test: space.passing[test].levels() for test in uses}

    def next_part(self, inputs: InputSet) -> tuple[Part, bool]:
        """The outcome that settles these inputs, and True; or a test to split them, and False."""
        within = {outcome: s for outcome, each in self._table.items() if (s := each & inputs)}
        if len(within) == 1:
            return next(iter(within)), True
        levels = set().union(*(each.levels() for each in within.values()))
        for test in self.tests:
            passing = self._levels[test] & levels and self._space.passing[test] & inputs
            if passing and passing != inputs:
                is_result = within.keys() == {YES, NO} and within[YES] == passing
                return test, is_result and test.role == TEST
        raise TooLarge


def settled_by(valid: Valid, inputs: InputSet) -> Part | None:
    return next((outcome for outcome, right in valid.items() if right & inputs == inputs), None)


def rule_list(
    tests: Sequence[Part], valid: Valid, space: Space, last: Part | None, most_tests: int
) -> RuleList:
    """Rules, each deciding the most remaining inputs for its length.

    ``last`` is an outcome to keep for the default. Raises TooLarge past ``most_tests``.
    """
    rules: list[Rule] = []
    remaining = space.everything
    while not (outcome := settled_by(valid, remaining)):
        best_score = -1.0
        for candidate, right in valid.items():
            if candidate is not last and right & remaining:
                chosen, covered = _narrow(tests, space, remaining, right)
                score = covered.bit_count() / (1 + len(chosen))
                if score > best_score:
                    best_score, rule, decided = score, Rule(chosen, (candidate,)), covered
        most_tests -= len(rule.tests)
        if most_tests < 0:
            raise TooLarge
        rules.append(rule)
        remaining ^= decided
    return RuleList(rules, (outcome,))


def _narrow(
    tests: Sequence[Part], space: Space, remaining: InputSet, right: InputSet
) -> tuple[list[Test], InputSet]:
    """Add the most telling test until only right inputs pass, then drop the needless ones."""
    sets: dict[tuple[Part, bool], InputSet] = {}
    covered = remaining
    while (good := covered & right) != covered:
        good_count, count = good.bit_count(), covered.bit_count()
        best_score = (-1.0, 0)
        for test in tests:
            passing = space.passing[test]
            passed = (covered & passing).bit_count()
            if 0 < passed < count:
                hits = (good & passing).bit_count()
                if (score := (hits / passed, hits)) > best_score:
                    best_score, literal = score, (test, True)
                hits = good_count - hits
                if (score := (hits / (count - passed), hits)) > best_score:
                    best_score, literal = score, (test, False)
        passing = space.passing[literal[0]]
        sets[literal] = passing if literal[1] else passing ^ space.everything
        covered &= sets[literal]
    for literal in list(sets)[:-1]:
        wider = remaining
        for other, inputs in sets.items():
            if other != literal:
                wider &= inputs
        if wider & right == wider:
            covered = wider
            del sets[literal]
    return [Test(as_test(test), truth) for test, truth in sets], covered
