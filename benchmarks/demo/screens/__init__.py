"""Each screen of the demo, as a new player first comes to it in a process."""
