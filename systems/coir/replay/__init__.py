"""Records an engine's input, and replays it. Other runs never import this package."""
