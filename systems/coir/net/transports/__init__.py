"""The transport port, its null version, and the parts that transports share."""
