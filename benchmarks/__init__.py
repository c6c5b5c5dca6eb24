"""Coir beside its peers. `python -m benchmarks` runs it, and docs/performance.md describes it."""
