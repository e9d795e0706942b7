"""What a person sees: the panel, the command line and plots."""
