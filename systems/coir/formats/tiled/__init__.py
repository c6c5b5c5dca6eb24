"""Maps from the Tiled editor. TMX and JSON become the same records, and those become one model."""
