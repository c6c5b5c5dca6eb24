"""Actions. Each is made as packed steps, and a runner advances the steps of all as arrays."""
