"""Actions. Each compiles to a program of packed steps, and a runner advances all programs as arrays."""
