"""The Mark I Perceptron."""
