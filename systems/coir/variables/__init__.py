"""Variables: typed configuration from XML, what the game changed, and values kept in memory."""

from coir.variables.catalog import Source, Variable
from coir.variables.system import VariableSystem
from coir.variables.watches import VariableChanged

__all__ = ["Source", "Variable", "VariableChanged", "VariableSystem"]
