"""Layout files: read once into blueprints, and built into widgets with their bindings."""
