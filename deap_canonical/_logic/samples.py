"""Typical inputs. They guide variation and are counted in listings, but prove nothing."""

import contextlib
import functools
import operator
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from deap import gp
from numpy.typing import NDArray

from deap_mhc._shared.options import COMPILABLE_HEIGHT

from .cases import in_order, pack
from .comparisons import RELATION_OF
from .parts import Part, height_of, is_named
from .survey import Survey
from .tracing import ARGUMENT, CONSTANT

Column = NDArray[Any]

_SAME_ON_COLUMNS = {ARGUMENT, CONSTANT, *RELATION_OF, operator.and_, operator.or_, operator.xor}
_SAME_ON_FLOATS = {operator.add, operator.sub, operator.mul, operator.neg, operator.abs}


def read_samples(pset: gp.PrimitiveSetTyped, samples: Any) -> list[Column]:
    """One column for each argument, from a DataFrame, a 2-D array or rows."""
    if hasattr(samples, "iloc") and samples.ndim == 2:
        columns = [_from_series(column) for _, column in in_order(samples, pset).items()]
    elif isinstance(samples, np.ndarray) and samples.ndim == 2 and samples.dtype != object:
        columns = list(np.array(samples.T, order="C"))
    else:
        try:
            columns = [_as_column(values) for values in zip(*map(_as_row, samples), strict=True)]
        except TypeError:
            raise TypeError(
                "samples must be a 2-D array, a DataFrame or rows, with one column an argument"
            ) from None
        except ValueError:
            raise ValueError("the rows of samples are not all of one length") from None
    if not columns or not len(columns[0]):
        raise ValueError("samples needs at least one row and one column")
    if len(columns) != len(pset.arguments):
        raise ValueError(
            f"samples has {len(columns)} columns, but the set has {len(pset.arguments)} arguments"
        )
    return [_for_argument(pset.mapping[name], each) for name, each in zip(pset.arguments, columns)]


def _for_argument(argument: gp.Terminal, column: Column) -> Column:
    """Numbers stored as objects become numbers, unless their type may make them categories."""
    if argument.ret not in (float, int, object) or column.dtype.kind not in "OU":
        return column
    values = column.tolist()
    texts = [value for value in values if isinstance(value, str)]
    if texts and argument.ret is not object:
        raise ValueError(
            f"{argument.value} takes {argument.ret.__name__}, but a sample gives it {texts[0]!r}"
        )
    return column if texts else _as_column(values)


def _as_row(row: Any) -> Any:
    if isinstance(row, str | Mapping):
        raise TypeError  # its letters or its keys would pass for values
    return row


def _from_series(series: Any) -> Column:
    column = series.to_numpy(copy=True)
    if column.dtype == object and series.dtype != object and series.dtype.kind in "Oiuf":
        # pandas.NA cannot be compared with anything, as NaN can.
        return series.to_numpy(object, copy=True, na_value=np.nan)
    return column


def _as_column(values: Sequence[Any]) -> Column:
    are_numbers = all(isinstance(value, int | float | np.number | np.bool_) for value in values)
    return np.array(values) if are_numbers else np.fromiter(values, object, len(values))


class Samples:
    """``columns`` holds one array for each argument of the set, of ``count`` rows.

    ``wanted`` holds the right outcome for each row, if the user gave those.
    """

    def __init__(self, survey: Survey, columns: list[Column], wanted: Column | None = None) -> None:
        self._survey, self.columns, self.wanted = survey, columns, wanted
        self.count = len(columns[0])
        self.everything = (1 << self.count) - 1
        self._by_name = dict(zip(survey.pset.arguments, columns))

    def check_bits(self) -> None:
        """Refuse samples that belie ``boolean=True``. A missing value belies nothing."""
        for name, column in self._by_name.items():
            is_test = self._survey.holds_truth(self._survey.pset.mapping[name].ret)
            if is_test and column.dtype.kind in "iuf":
                for other in column[(column != 0) & (column != 1) & ~np.isnan(column)][:1]:
                    raise ValueError(
                        f"boolean=True makes {name} 0 or 1, but a sample gives it {other}"
                    )

    def values(self, parts: Sequence[Part]) -> Column | None:
        """What a subtree gives on each row. None if it uses state, or fails.

        ``parts`` are single nodes in prefix order. A branch without arms gives its test.
        """
        if any(part.reads or part.acts for part in parts):
            return None
        if len(parts) == 1 and not parts[0].arity and parts[0].node.format() in self._by_name:
            return self._by_name[parts[0].node.format()]
        with contextlib.suppress(Exception), warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            if self._survey.takes_columns or all(map(_is_same_on_columns, parts)):
                with contextlib.suppress(Exception):
                    return np.broadcast_to(self._on_columns(parts), self.count)
            return self._row_by_row(parts)
        return None

    def passing(self, parts: Sequence[Part]) -> int | None:
        """The rows on which a test holds, as a mask. The caller keeps what it wants to keep."""
        values = self.values(parts)
        with contextlib.suppress(TypeError):  # pandas.NA has no truth
            return None if values is None else pack(values.astype(bool))
        return None

    def _on_columns(self, parts: Sequence[Part]) -> Any:
        context, stack = self._survey.pset.context, [False, True]
        for part in reversed(parts):
            node = part.node
            if part.meaning:
                stack.append(context[node.name](*[stack.pop() for _ in range(part.arity)]))
            elif is_named(node):
                stack.append(self._inputs.get(node.value, context.get(node.value)))
            else:
                stack.append(node.value)
        return stack[-1]

    @functools.cached_property
    def _inputs(self) -> dict[str, Any]:
        """The columns, as pandas' if the set's primitives are written for those."""
        if not any(meaning.wants_pandas for meaning in self._survey.meanings):
            return self._by_name
        import pandas

        return {name: pandas.Series(column) for name, column in self._by_name.items()}

    def _row_by_row(self, parts: Sequence[Part]) -> Column | None:
        missing = 1 + sum(part.arity for part in parts) - len(parts)
        arms = [Part("arm", 0, gp.Terminal(truth, False, object)) for truth in (True, False)]
        whole = [*parts, *arms[:missing]]
        if height_of(whole) > COMPILABLE_HEIGHT:
            return None
        used = [name for name in self._by_name if any(_is_input(part, name) for part in parts)]
        code = gp.PrimitiveTree([part.node for part in whole])
        function = eval(f"lambda {', '.join(used)}: {code}", self._survey.pset.context)
        rows = zip(*[self._by_name[name].tolist() for name in used]) if used else [()] * self.count
        return _as_column([function(*row) for row in rows])


def _is_input(part: Part, name: str) -> bool:
    return not part.meaning and is_named(part.node) and part.node.value == name


def _is_same_on_columns(part: Part) -> bool:
    """Whether a primitive that was written for scalars may be given whole columns."""
    if not part.meaning:
        return True
    heads = {term.head for term in part.meaning.term.walk()} if part.meaning.term else {None}
    takes_floats = all(slot is float for slot in part.node.args)
    return heads <= _SAME_ON_COLUMNS | (_SAME_ON_FLOATS if takes_floats else set())
