"""Text: shaped and rasterised with HarfBuzz, laid out in lines, and turned into quads."""
