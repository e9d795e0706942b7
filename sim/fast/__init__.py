"""The fast engine: the same rule in a compiled loop, for runs in which every signal settles."""
