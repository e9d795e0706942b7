"""Patterns from people's files."""
