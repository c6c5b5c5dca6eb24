"""The network, in three layers.

`transports` is the port: how bytes reach a peer. `sessions` connects, listens and resumes, in real time, and
reports only by putting the records of `arrivals` in the inbox. `links` is what a game holds. It changes only
by those records and by the game's own calls, so a recording can replay it with no network.
"""
