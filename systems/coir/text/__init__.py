"""Text: shaped and rasterised with HarfBuzz, set in lines, and turned into quads."""
