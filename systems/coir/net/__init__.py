"""The network, in two halves.

The outer half (`poller`, the connections, `wire`, `session`) works in real time, and tells what happened
only through the records of `arrivals`. The inner half (`link`, `requests`) is what a game holds, and hears
nothing but those.
"""
