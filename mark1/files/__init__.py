"""The files that the machine writes: saved machines and exports."""
