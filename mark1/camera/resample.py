"""Looking at a card through a map: each cell takes the light from some point of the card.

The loops are flat and apart so that the compiler can turn each into vector instructions.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.compiled import inlined, kernel
from mark1.limits import CELLS, FULL_LIGHT, SIDE
from mark1.patterns import Cards

MIDDLE = (SIDE - 1) / 2
_ROWS, _COLUMNS = np.indices((SIDE, SIDE), np.float32).reshape(2, CELLS) - np.float32(MIDDLE)
_PITCH = SIDE + 2
_FINE = 256  # points are placed to this part of a cell

Field = NDArray[np.float32]
"""A number for each cell."""


class Bench(NamedTuple):
    """The map, and room to work."""

    ys: Field
    xs: Field
    mount: NDArray[np.uint8]
    """The card, with dark all round it."""
    squares: NDArray[np.uint32]
    """Each square of four neighbours in the mount, as the bytes of one word."""
    places: NDArray[np.uint32]


def clear_bench() -> Bench:
    ys, xs = np.zeros((2, CELLS), np.float32)
    mount, squares = np.zeros(_PITCH * (_PITCH + 2), np.uint8), np.zeros(_PITCH**2, np.uint32)
    return Bench(ys, xs, mount, squares, np.zeros(CELLS, np.uint32))


@inlined
def aim(field: Field, middle: float, per_row: float, per_column: float) -> None:
    """Make one coordinate of the map linear, with the retina's middle looking at `middle`."""
    start, down, across = np.float32(middle), np.float32(per_row), np.float32(per_column)
    for cell in range(CELLS):
        field[cell] = start + down * _ROWS[cell] + across * _COLUMNS[cell]


@kernel
def resample(card: Cards, bench: Bench, gain: float) -> None:
    """Replace a flat card with its view through the map, by bilinear interpolation."""
    ys, xs, mount, squares, places = bench
    for row in range(SIDE):
        for column in range(SIDE):
            mount[(row + 1) * _PITCH + column + 1] = card[row * SIDE + column]
    for at in range(_PITCH**2):
        upper = mount[at] | mount[at + 1] << 8
        squares[at] = upper | mount[at + _PITCH] << 16 | mount[at + _PITCH + 1] << 24
    for cell in range(CELLS):
        places[cell] = np.int32(_fine(ys[cell]) >> 8) * _PITCH + np.int32(_fine(xs[cell]) >> 8)
    for cell in range(CELLS):
        places[cell] = squares[places[cell]]
    scale = np.float32(gain / _FINE**2)
    for cell in range(CELLS):
        four, down, across = places[cell], _fine(ys[cell]) & 255, _fine(xs[cell]) & 255
        upper = (four & 255) * (_FINE - across) + (four >> 8 & 255) * across
        lower = (four >> 16 & 255) * (_FINE - across) + (four >> 24) * across
        light = np.float32(np.int32(upper * (_FINE - down) + lower * down)) * scale
        card[cell] = min(np.int32(light + np.float32(0.5)), np.int32(FULL_LIGHT))


@inlined
def _fine(coordinate: np.float32) -> np.int32:
    """A coordinate on the card as one on the mount, in parts of a cell."""
    fine = np.int32(coordinate * np.float32(_FINE) + np.float32(_FINE + 0.5))
    return min(max(fine, np.int32(0)), np.int32((SIDE + 1) * _FINE))
