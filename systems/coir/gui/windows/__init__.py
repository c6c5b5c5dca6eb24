"""Windows: their life cycle, their stack and their transitions."""
