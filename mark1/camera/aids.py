"""The camera's aids, which make cards of one class more alike. None of them is historical."""

import math

import numpy as np

from mark1.camera.resample import MIDDLE, aim, resample, workspace
from mark1.compiled import compiled, inlined
from mark1.limits import CELLS, FULL_LIGHT, SIDE
from mark1.patterns import Cards
from mark1.settings import Settings

_MARK_CELLS = 15  # the size that `scale` gives, leaving room to thicken and to shift
_MOST_ZOOM = 3.0
_SPREAD_CELLS = 5.2  # the spread of light that `even_size` aims at, each way
_HALF_LIGHT = 128


def through_aids(settings: Settings, cards: Cards) -> Cards:
    """A stack of cards as the retina gets them. Each card is treated on its own."""
    s = settings
    if s.centre or s.scale or s.deskew or s.even_size:
        cards = cards.copy()
        _straighten(cards.reshape(-1, CELLS), s.centre, s.scale, s.deskew, s.even_size)
    if s.stroke_cells:
        cards = cards.copy()
        _thicken(cards, s.stroke_cells)
    return cards


@compiled
def _straighten(cards: Cards, centre: bool, scale: bool, deskew: bool, even_size: bool) -> None:
    points, mount = workspace()
    for i in range(len(cards)):
        light, y, x, yy, xx, xy = _moments(cards[i])
        if light == 0:
            continue
        slant = min(max(xy / yy, -1.0), 1.0) if deskew else 0.0
        tall = wide = 1.0
        if scale:
            y, x, extent = _box(cards[i], y, x)
            tall = wide = max((extent - 1) / (_MARK_CELLS - 1), 1 / _MOST_ZOOM)
        elif even_size:
            spread_x = math.sqrt(max(xx - 2 * slant * xy + slant * slant * yy, 1 / 12))
            tall, wide = _evened(math.sqrt(yy), spread_x)
        # The mark's middle goes to the retina's if it is to be centred, and else stays put.
        down, across = (0.0, 0.0) if centre else (MIDDLE - y, MIDDLE - x)
        if not (scale or deskew or even_size):
            y, x = MIDDLE + round(y - MIDDLE), MIDDLE + round(x - MIDDLE)
        aim(points, 0, y + tall * down, tall, 0.0)
        aim(points, 1, x + wide * across + slant * tall * down, slant * tall, wide)
        # A stroke one cell wide must still trip the cells that it comes to lie between.
        resample(cards[i], points, mount, 1.5 if scale else 1.0, cards[i])


@inlined
def _evened(spread_y: float, spread_x: float) -> tuple[float, float]:
    """Card cells to a retina cell, down and across. A narrow mark is widened only part way."""
    longer = max(spread_y, spread_x)
    tall, wide = math.sqrt(spread_y * longer), math.sqrt(spread_x * longer)
    return max(tall / _SPREAD_CELLS, 1 / _MOST_ZOOM), max(wide / _SPREAD_CELLS, 1 / _MOST_ZOOM)


@inlined
def _moments(card: Cards) -> tuple[float, float, float, float, float, float]:
    """The total light, its centre, and its variances and covariance, with cells as squares."""
    total = y = x = yy = xx = xy = 0
    for row in range(SIDE):
        light = across = squares = 0
        for column in range(SIDE):
            level = np.int64(card[row * SIDE + column]).item()
            light, across = light + level, across + level * column
            squares += level * column * column
        total, y, yy = total + light, y + light * row, yy + light * row * row
        x, xx, xy = x + across, xx + squares, xy + across * row
    mean_y, mean_x = y / total, x / total
    var_y, var_x = yy / total - mean_y**2 + 1 / 12, xx / total - mean_x**2 + 1 / 12
    return total, mean_y, mean_x, var_y, var_x, xy / total - mean_y * mean_x


@inlined
def _box(card: Cards, y: float, x: float) -> tuple[float, float, int]:
    """The middle and the longer side of the box round the lit cells; (y, x) if none is lit."""
    top, bottom, left, right = SIDE, -1, SIDE, -1
    for cell in range(CELLS):
        if card[cell] >= _HALF_LIGHT:
            top, bottom = min(top, cell // SIDE), max(bottom, cell // SIDE)
            left, right = min(left, cell % SIDE), max(right, cell % SIDE)
    if bottom < 0:
        return y, x, _MARK_CELLS
    return (top + bottom) / 2, (left + right) / 2, max(bottom - top, right - left) + 1


@compiled
def _thicken(cards: Cards, stroke_cells: int) -> None:
    """Grow each mark by half a cell a side at a time, until its strokes are wide enough."""
    for card in cards:
        for step in range(round(stroke_cells - _stroke_width(card))):
            _grow(card if step % 2 else card[::-1, ::-1])


@inlined
def _stroke_width(card: Cards) -> float:
    """Area over length. A stroke w cells wide holds w - 1 squares of 2×2 for every w cells."""
    lit = squares = 0
    for y in range(SIDE):
        for x in range(SIDE):
            lit += card[y, x] >= _HALF_LIGHT
            if y and x:
                dimmest = min(card[y, x], card[y - 1, x], card[y, x - 1], card[y - 1, x - 1])
                squares += dimmest >= _HALF_LIGHT
    return lit / (lit - squares) if lit else float(SIDE)


@inlined
def _grow(card: Cards) -> None:
    """Light every cell that has a lit cell to its right, below it, or both."""
    for y in range(SIDE):
        for x in range(SIDE):
            down, right = min(y + 1, SIDE - 1), min(x + 1, SIDE - 1)
            brightest = max(card[y, x], card[down, x], card[y, right], card[down, right])
            card[y, x] = FULL_LIGHT if brightest >= _HALF_LIGHT else 0
