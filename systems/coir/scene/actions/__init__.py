"""Actions. Each compiles to lanes of steps, and a runner advances all lanes as arrays."""
