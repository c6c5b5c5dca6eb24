"""The parts of `coir pack`."""
