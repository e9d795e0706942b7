"""What happens: the two engines, training, sweeps and published experiments."""
