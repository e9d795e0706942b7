"""The textbook classifiers."""
