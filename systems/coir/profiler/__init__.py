"""`engine.profiler`: the measuring behind the pages Logic, Render and Net. It needs no overlay."""
