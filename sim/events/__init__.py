"""The event engine: a SimPy process for each bank of parts, and one for the operator."""
