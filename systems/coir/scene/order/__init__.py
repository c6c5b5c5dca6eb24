"""The order in which nodes are painted."""
