"""The Console page's commands and its Lua."""
