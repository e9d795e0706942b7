"""The Geometry tab. Only `view`, `marks` and the two spaces need pygame."""
