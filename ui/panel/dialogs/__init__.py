"""The sheets that come up over the panel."""
