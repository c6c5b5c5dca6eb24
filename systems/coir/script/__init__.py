"""Window logic in Lua. The engine imports this package when the system is first asked for."""

from coir.script.errors import ScriptError
from coir.script.script import Script
from coir.script.system import ScriptSystem

__all__ = ["Script", "ScriptError", "ScriptSystem"]
