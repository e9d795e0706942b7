"""Looking at a card through a map: each cell takes the light from some point of the card."""

import numpy as np
from numpy.typing import NDArray

from mark1.compiled import compiled, inlined
from mark1.limits import CELLS, SIDE
from mark1.patterns import Cards

MIDDLE = (SIDE - 1) / 2
_PADDED = 32

Points = NDArray[np.float32]
"""Shape (2, 400): for each cell, the row and the column that it looks at."""


@compiled
def workspace() -> tuple[Points, NDArray[np.float32]]:
    """Room for a map, and a dark mount for the card."""
    return np.zeros((2, CELLS), np.float32), np.zeros(_PADDED * _PADDED, np.float32)


@inlined
def aim(points: Points, axis: int, middle: float, per_row: float, per_column: float) -> None:
    """Make one coordinate of the map linear, with the retina's middle looking at `middle`."""
    for row in range(SIDE):
        start = middle + per_row * (row - MIDDLE) - per_column * MIDDLE
        for column in range(SIDE):
            points[axis, row * SIDE + column] = start + per_column * column


@inlined
def resample(
    card: Cards, points: Points, mount: NDArray[np.float32], gain: float, out: Cards
) -> None:
    """Fill the flat card `out` by bilinear interpolation, with dark all round the flat `card`."""
    for row in range(SIDE):
        for column in range(SIDE):
            mount[(row + 1) * _PADDED + column + 1] = card[row * SIDE + column]
    zero, one, edge = np.float32(0), np.float32(1), np.float32(SIDE + 1)
    for cell in range(CELLS):
        y = min(max(points[0, cell] + one, zero), edge)
        x = min(max(points[1, cell] + one, zero), edge)
        top, left = np.floor(y), np.floor(x)
        at = np.uint32(np.int32(top * np.float32(_PADDED) + left))
        below = at + np.uint32(_PADDED)
        upper = mount[at] + (x - left) * (mount[at + np.uint32(1)] - mount[at])
        lower = mount[below] + (x - left) * (mount[below + np.uint32(1)] - mount[below])
        light = (upper + (y - top) * (lower - upper)) * np.float32(gain)
        out[cell] = np.int32(min(light + np.float32(0.5), np.float32(255)))
