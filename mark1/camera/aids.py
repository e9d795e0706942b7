"""The camera's aids, which make cards of one class more alike. None of them is historical."""

import math

import numpy as np
from numpy.typing import NDArray

from mark1.camera.resample import MIDDLE, Bench, aim, clear_bench, resample
from mark1.compiled import compiled, inlined, kernel
from mark1.limits import CELLS, FULL_LIGHT, SIDE
from mark1.patterns import Cards
from mark1.settings import Settings

AIDS = ("brighten", "centre", "deskew", "scale", "even_size", "even_ink")
"""The switches. `stroke_cells` is an aid too."""

_BRIGHTER = np.sqrt(np.arange(FULL_LIGHT + 1) * FULL_LIGHT).round().astype(np.uint8).tobytes()
_MARK_CELLS = 15  # the size that `scale` gives, leaving room to thicken and to shift
_MOST_ZOOM = 3.0
_SPREAD_CELLS = 5.5  # the usual spread of light along a mark that fills the card
_INK_CELLS, _FAINT_CELLS, _DIMMEST_INK = 132, 40, 20
_HALF_LIGHT = 128


def has_aids(settings: Settings) -> bool:
    return bool(settings.stroke_cells) or any(getattr(settings, aid) for aid in AIDS)


def through_aids(settings: Settings, cards: Cards) -> Cards:
    """A stack of cards as the retina gets them. Each card is treated on its own."""
    s = settings
    if not has_aids(s):
        return cards
    light = bytearray(cards.tobytes()).translate(_BRIGHTER if s.brighten else None)
    cards = np.frombuffer(light, np.uint8).reshape(cards.shape)
    if s.centre or s.scale or s.deskew or s.even_size:
        _straighten(
            cards.reshape(-1, CELLS), clear_bench(), s.centre, s.scale, s.deskew, s.even_size
        )
    if s.even_ink:
        _even_ink(cards.reshape(-1, CELLS))
    if s.stroke_cells:
        _thicken(cards, s.stroke_cells)
    return cards


@kernel
def _straighten(
    cards: Cards, bench: Bench, centre: bool, scale: bool, deskew: bool, even_size: bool
) -> None:
    for i in range(len(cards)):
        light, y, x, yy, xx, xy = _moments(cards[i])
        if light == 0:
            continue
        slant = min(max(xy / yy, -1.0), 1.0) if deskew else 0.0
        tall = wide = 1.0
        if scale:
            y, x, extent = _box(cards[i], y, x)
            tall = wide = max(extent / _MARK_CELLS, 1 / _MOST_ZOOM)
        elif even_size:
            spread_x = math.sqrt(max(xx - 2 * slant * xy + slant * slant * yy, 1 / 12))
            tall, wide = _evened(math.sqrt(yy), spread_x)
        # The mark's middle goes to the retina's if it is to be centred, and else stays put.
        down, across = (0.0, 0.0) if centre else (MIDDLE - y, MIDDLE - x)
        if not (scale or deskew or even_size):
            y, x = MIDDLE + round(y - MIDDLE), MIDDLE + round(x - MIDDLE)
        aim(bench.ys, y + tall * down, tall, 0.0)
        aim(bench.xs, x + wide * across + slant * tall * down, slant * tall, wide)
        # A stroke one cell wide must still trip the cells that it comes to lie between.
        resample(cards[i], bench, 1.5 if scale else 1.0)


@inlined
def _evened(spread_y: float, spread_x: float) -> tuple[float, float]:
    """Card cells to a retina cell, down and across.

    Size and proportions are evened only most of the way, since what is left of them helps.
    """
    longer = max(spread_y, spread_x)
    step = (longer / _SPREAD_CELLS) ** 0.8 * 1.15
    tall, wide = step * (spread_y / longer) ** 0.7, step * (spread_x / longer) ** 0.7
    return max(tall, 1 / _MOST_ZOOM), max(wide, 1 / _MOST_ZOOM)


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


@compiled
def _even_ink(cards: Cards) -> None:
    """Soften each flat card, then brighten or dim it until about a third of the cells are lit."""
    soft, counts = np.empty(CELLS, np.int32), np.empty(FULL_LIGHT + 1, np.int32)
    for card in cards:
        counts[:], lit = 0, 0
        _soften(card, soft)
        for cell in range(CELLS):
            counts[soft[cell]] += 1
            lit += soft[cell] >= _HALF_LIGHT
        wanted = max(lit, _FAINT_CELLS) ** 0.3 * _INK_CELLS**0.7
        edge = FULL_LIGHT  # the level that is to become half light
        while edge > _DIMMEST_INK and wanted > counts[edge]:
            wanted, edge = wanted - counts[edge], edge - 1
        under, over = (_HALF_LIGHT - 1) / edge, (FULL_LIGHT - _HALF_LIGHT) / (FULL_LIGHT + 1 - edge)
        for cell in range(CELLS):
            level = soft[cell]
            card[cell] = level * under if level < edge else _HALF_LIGHT + (level + 1 - edge) * over


@inlined
def _soften(card: Cards, soft: NDArray[np.int32]) -> None:
    """Mix half of each cell's light with its four neighbours'."""
    for cell in range(CELLS):
        soft[cell] = 4 * card[cell] + 4
    for cell in range(CELLS - SIDE):
        soft[cell] += card[cell + SIDE]
    for cell in range(CELLS - SIDE):
        soft[cell + SIDE] += card[cell]
    for first in range(0, CELLS, SIDE):
        for cell in range(first, first + SIDE - 1):
            soft[cell] += card[cell + 1]
            soft[cell + 1] += card[cell]
    for cell in range(CELLS):
        soft[cell] >>= 3
