"""Bringing a square of any size to the size of the retina."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mark1.limits import FULL_LIGHT, SIDE
from mark1.patterns import Cards

Light = NDArray[np.float32]
"""One picture or a stack, of any size, on a scale where 0 is the ground and 1 is the mark."""

STROKE_CELLS = 2.2
"""The width to which thin strokes are brought: that of a typical MNIST digit."""


def focus(light: Light, top: int, left: int, side: int) -> Cards:
    """A square of the picture, on the retina. What lies beyond the picture's edge is dark."""
    rows, columns = light.shape[-2:]
    if (rows, columns, top, left, side) != (SIDE, SIDE, 0, 0, SIDE):
        light = _weights(rows, top, side) @ light @ _weights(columns, left, side).T
    return (light.clip(0, 1) * FULL_LIGHT + 0.5).astype(np.uint8)


def stroke_width(lit: NDArray[np.bool_]) -> float:
    """The mean width of the strokes, in pixels: twice their area over their outline."""
    padded = np.pad(lit, [(0, 0)] * (lit.ndim - 2) + [(1, 1)] * 2)
    steps = sum(np.count_nonzero(np.diff(padded, axis=axis)) for axis in (-1, -2))
    # Steps along rows and columns overstate an outline by 4/π, on average over its directions.
    return float(2 * np.count_nonzero(lit) / max(1, steps * np.pi / 4))


def rim(pictures: NDArray[np.generic]) -> NDArray[np.float64]:
    """The outermost pixels of a picture, or of each in a stack."""
    edges = (
        pictures[..., 0, :],
        pictures[..., -1, :],
        pictures[..., 1:-1, 0],
        pictures[..., 1:-1, -1],
    )
    return np.concatenate(edges, axis=-1, dtype=np.float64)


@lru_cache(maxsize=64)
def _weights(length: int, start: int, side: int) -> Light:
    """How much each of `length` pixels in a line gives to each cell."""
    pixels, cells = np.arange(side), np.arange(SIDE)[:, None]
    if side >= SIDE:  # a cell takes the mean of what it covers
        begin, end = cells * side / SIDE, (cells + 1) * side / SIDE
        weights = (np.minimum(end, pixels + 1) - np.maximum(begin, pixels)).clip(0)
    else:  # a cell lies between pixels: Catmull and Rom's cubic
        d = abs((cells + 0.5) * side / SIDE - 0.5 - pixels).clip(0, 2)
        weights = np.where(d < 1, (1.5 * d - 2.5) * d * d + 1, ((2.5 - 0.5 * d) * d - 4) * d + 2)
    weights /= weights.sum(axis=1, keepdims=True)
    inside = (start + pixels >= 0) & (start + pixels < length)
    placed = np.zeros((SIDE, length), np.float32)
    placed[:, start + pixels[inside]] = weights[:, inside]
    return placed
