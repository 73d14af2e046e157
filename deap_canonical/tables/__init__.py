"""From a table to a short list of rules. Needs the ``tables`` extra."""

from importlib.util import find_spec

if not find_spec("sklearn"):
    raise ImportError("tables need scikit-learn: install the 'tables' extra")

from ._classifier import RuleListClassifier
from ._listing import TableRules
from ._regressor import RuleListRegressor

__all__ = ["RuleListClassifier", "RuleListRegressor", "TableRules"]

# Pickles then hold the public name, whatever becomes of the modules behind it.
RuleListClassifier.__module__ = RuleListRegressor.__module__ = __name__
