"""`engine.profiler`: the figures of the debugger's Logic, Render and Net pages. It needs no overlay."""
