"""Distorted copies of training cards: shifted, turned, stretched, warped, bolder or fainter."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.camera.resample import MIDDLE, Points, aim, resample, workspace
from mark1.chance import Key, Stream, key_of, uniform
from mark1.compiled import compiled, inlined
from mark1.limits import SIDE
from mark1.patterns import Cards
from mark1.settings import Settings

_KNOTS = 4
_BUMPS = (
    np.exp(-0.5 * ((np.linspace(0, _KNOTS - 1, SIDE) - np.arange(_KNOTS)[:, None]) / 0.55) ** 2)
    .round(3)
    .astype(np.float32)
)
"""A smooth warp is a random height at each of 4×4 knots, spread by these bumps."""


class Distortion(NamedTuple):
    """The most of each kind, either way."""

    shift_cells: float
    turn_radians: float
    stretch: float
    warp_cells: float
    boldness: float

    @classmethod
    def of(cls, s: Settings) -> "Distortion":
        turn_radians = math.radians(s.copy_turn_degrees)
        return cls(
            s.copy_shift_cells, turn_radians, s.copy_stretch, s.copy_warp_cells, s.copy_boldness
        )


@compiled
def distort(
    cards: Cards, is_copy: NDArray[np.bool_], most: Distortion, seed: int, first_exposure: int
) -> None:
    """Distort the marked flat cards in place, each by a draw for its own exposure."""
    points, mount = workspace()
    # A thin stroke moved by half a cell would trip neither of the cells that share it.
    whole_cells = most.turn_radians == most.stretch == most.warp_cells == 0
    for i in range(len(cards)):
        if not is_copy[i]:
            continue
        key = key_of(seed, Stream.COPIES, first_exposure + i)
        turn = _up_to(most.turn_radians, key, 0)
        cos, sin, slant = math.cos(turn), math.sin(turn), _up_to(most.stretch, key, 1)
        for axis in range(2):
            shift = _up_to(most.shift_cells, key, 2 + axis)
            if whole_cells:
                shift = np.rint(_up_to(math.floor(most.shift_cells) + 0.5, key, 2 + axis))
            size = 1 + _up_to(most.stretch, key, 4 + axis)
            per_row, per_column = (sin + slant, cos) if axis else (cos, -sin)
            aim(points, axis, MIDDLE + shift, size * per_row, size * per_column)
            if most.warp_cells:
                _warp(points, axis, most.warp_cells, key)
        resample(cards[i], points, mount, 2 ** _up_to(most.boldness, key, 6), cards[i])


@inlined
def _up_to(most: float, key: Key, position: int) -> float:
    return most * (2 * uniform(key, position) - 1)


@inlined
def _warp(points: Points, axis: int, most_cells: float, key: Key) -> None:
    for j in range(_KNOTS):
        first = 8 + (axis * _KNOTS + j) * _KNOTS
        a, b = _up_to(most_cells, key, first), _up_to(most_cells, key, first + 1)
        c, d = _up_to(most_cells, key, first + 2), _up_to(most_cells, key, first + 3)
        for row in range(SIDE):
            height = (
                a * _BUMPS[0, row] + b * _BUMPS[1, row] + c * _BUMPS[2, row] + d * _BUMPS[3, row]
            )
            for column in range(SIDE):
                points[axis, row * SIDE + column] += np.float32(height) * _BUMPS[j, column]
