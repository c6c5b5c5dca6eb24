"""Views that scroll: lists, grids and pages."""
