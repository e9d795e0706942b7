"""One crop, range and polarity for a whole set of arrays."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Framing:
    """How a set of arrays was brought to the retina. A machine stores it as JSON."""
