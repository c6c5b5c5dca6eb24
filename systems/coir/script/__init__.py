"""Window logic in Lua. Lua itself is imported when the first script is loaded."""

from coir.script.errors import ScriptError
from coir.script.script import Script
from coir.script.system import ScriptSystem

__all__ = ["Script", "ScriptError", "ScriptSystem"]
