"""The demo's server: run it with `coir serve`."""
