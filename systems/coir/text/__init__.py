"""Text: shaped and rasterised with HarfBuzz."""
