"""The Geometry tab. `model`, `shapes` and `working` need no pygame."""
