"""All that touches a device or a library for one. Each back end implements a port."""
