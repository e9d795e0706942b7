"""Whether any setting of the weights solves a task, by what margin, and Novikoff's bound.

Each card asks that z·w > 0, where z is its activity signed by the wanted response. That is a linear
programme. The widest margin is the distance from the origin to the convex hull of the z, and only a
few cards hold it up, so it is found on a working set that takes in the worst cards until none is
left out. If some of the cards cannot be separated, neither can all of them.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg, optimize, sparse

from mark1.machine import Machine
from mark1.patterns import Patterns
from mark1.rule import encode
from mark1.sim.testing import activity

Floats = NDArray[np.float64]
Demands = Callable[[Floats], Floats]
"""From the sums, as (cards, R-units), to the directions that each card's correction would take."""

MOST_CARDS_AT_ONCE = 3000
_BLOCK = 2**22  # numbers in memory at once
_CLOSE = 1e-6


class Separation(NamedTuple):
    """`separable` is None where over `MOST_CARDS_AT_ONCE` cards would be needed to decide."""

    separable: bool | None
    margin: float | None
    """The least lead of the best weights of length 1."""
    radius: float
    """The length of the longest correction."""
    bound: float | None
    """Novikoff's: perfect parts starting from zero need at most this many corrections."""


def is_separable(points: ArrayLike, signs: ArrayLike) -> bool:
    """Whether some weights give each row of `points` a sum of its sign, +1 or -1. No bias."""
    return _solvable(sparse.csr_array(np.asarray(points, float) * np.asarray(signs)[:, None]))


def separate(points: NDArray[Any], signs: ArrayLike) -> Separation:
    """As `is_separable`, with the margin and the bound."""
    wanted = np.asarray(signs, float)[:, None]
    return _widest(points, 1, lambda sums: wanted)


def separate_classes(points: NDArray[Any], class_of: NDArray[Any], classes: int) -> Separation:
    """As `separate`, for a weight vector a class, of which the largest sum wins."""
    cards = np.arange(len(points))

    def demands(sums: Floats) -> Floats:
        rivals, directions = sums.copy(), np.zeros_like(sums)
        rivals[cards, class_of] = -np.inf
        directions[cards, class_of], directions[cards, rivals.argmax(axis=1)] = 1, -1
        return directions

    return _widest(points, classes, demands)


def separability(machine: Machine, patterns: Patterns) -> Separation:
    """For a machine's own A-units and readout, with wipers that can be set to any voltage.

    R-units that answer separately are solved separately: the margin is their least, and the bound
    is the sum of theirs.
    """
    spec, class_of = machine.spec, patterns.filed_under(machine.classes).class_of
    active = activity(machine, patterns.cards)
    if machine.settings.readout == "winner":
        return separate_classes(active, class_of, len(machine.classes))
    codes = np.empty((len(machine.classes), spec.r_units), np.int8)
    for k, code in enumerate(codes):
        encode(spec.readout, k, code)
    parts = []
    for feeds, signs in zip(machine.feeds, codes.T, strict=True):
        parts.append(separate(active if feeds.all() else active[:, feeds], signs[class_of]))
        if parts[-1].separable is False:
            return parts[-1]
    radius = max(part.radius for part in parts)
    if not all(part.separable for part in parts):
        return Separation(None, None, radius, None)
    margin = min(part.margin or 0 for part in parts)
    return Separation(True, margin, radius, sum(part.bound or 0 for part in parts))


def _widest(points: NDArray[Any], r_units: int, demands: Demands) -> Separation:
    blocks = np.array_split(points, 1 + points.size // _BLOCK)
    longest = max(np.square(block, dtype=float).sum(axis=1).max(initial=0) for block in blocks)
    radius = math.sqrt(longest * min(r_units, 2))
    directions, leads = demands(np.zeros((len(points), r_units))), np.zeros(len(points))
    cards, signs, margin = np.empty(0, np.intp), np.empty((0, r_units)), math.inf
    while len(short := np.flatnonzero(leads < margin * (1 - _CLOSE))):
        if len(cards) >= MOST_CARDS_AT_ONCE:
            break
        worst = short[np.argsort(leads[short], kind="stable")[: 100 + len(cards) // 2]]
        cards, signs = np.append(cards, worst), np.vstack([signs, directions[worst]])
        shares = _nearest_in_hull(points[cards].astype(float), signs)
        cards, signs, shares = cards[shares > 0], signs[shares > 0], shares[shares > 0]
        weights = points[cards].T @ (signs * shares[:, None])
        before, margin = margin, float(np.linalg.norm(weights))
        if margin <= _CLOSE * radius:
            rows = [sparse.csr_array(points[cards] * column[:, None]) for column in signs.T]
            solvable = _solvable(sparse.hstack(rows, format="csr"))
            return Separation(None if solvable else False, None, radius, None)
        sums = np.vstack([block @ (weights / margin) for block in blocks])
        directions = demands(sums)
        leads = (directions * sums).sum(axis=1)
        if margin >= before:  # rounding error is all that is left
            break
    if (reached := float(leads.min())) <= 0:
        return Separation(None, None, radius, None)
    return Separation(True, reached, radius, (radius / reached) ** 2)


def _nearest_in_hull(points: Floats, signs: Floats) -> Floats:
    """Each row's share in the hull's nearest point to the origin, by non-negative least squares."""
    products = (points @ points.T) * (signs @ signs.T)
    values, vectors = linalg.eigh(products / (products.max() or 1) + 1, driver="evd")
    kept = values > 1e-13 * values[-1]
    roots, basis = np.sqrt(values[kept]), vectors[:, kept].T
    amounts, _ = optimize.nnls(
        basis * roots[:, None], basis.sum(axis=1) / roots, maxiter=30 * len(points)
    )
    return np.asarray(amounts / amounts.sum())


def _solvable(rows: Any) -> bool:
    """Whether rows·w ≥ 1 has a solution: it has unless some mixture of the rows is zero (Gordan)."""
    count = rows.shape[0]
    most = optimize.linprog(
        -np.ones(count), A_eq=rows.T, b_eq=np.zeros(rows.shape[1]), bounds=(0, 1)
    )
    return bool(most.fun is not None and most.fun > -0.5)
