"""Loading many image files."""
