"""Studies of random wiring."""
