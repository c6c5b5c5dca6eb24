"""Sound files, and the checks that tell a whole one from one that is cut short."""
