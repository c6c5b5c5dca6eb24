"""The host: assembles the systems and owns the loop."""
