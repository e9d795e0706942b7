"""How many independent directions the A-units' activity really has."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_BLOCK = 2**24  # numbers in memory at once


def dimension(activity: NDArray[Any]) -> float:
    """(tr C)² / tr(C²), for the covariance C of activity given as (cards, A-units).

    It is n for n equal and independent units, and 0 if no unit ever changes. It cannot reach the
    number of cards, so a few cards understate what the wiring could do.
    """
    means = activity.mean(axis=0, dtype=np.float64).astype(np.float32)
    cards, units = activity.shape
    # The products of cards with cards have the same eigenvalues as those of units with units.
    table, centre = activity, np.broadcast_to(means, activity.shape)
    if units > cards:
        table, centre = table.T, centre.T
    products, step = np.zeros((min(cards, units),) * 2), 1 + _BLOCK // min(cards, units)
    for first in range(0, len(table), step):
        block = np.subtract(table[first : first + step], centre[first : first + step], dtype="f4")
        products += block.T @ block
    spread = np.trace(products)
    return float(spread**2 / np.vdot(products, products)) if spread else 0.0
