"""The real-time side of a link: connecting, listening, and resuming after a drop."""
