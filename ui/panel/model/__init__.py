"""The machine on its bench. Nothing here imports pygame."""
