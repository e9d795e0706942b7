"""The front panel."""
