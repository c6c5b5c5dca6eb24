"""What the debugger adds to a frame of animated sprites."""
