"""Rosenblatt's two probabilities, exactly, for an A-unit wired at random from the whole retina.

Pa is the chance that the unit fires for a stimulus that lights a share `lit` of the retina. Pc is
the chance that it fires for a second stimulus of that size, given that it fired for the first, when
a share `overlap` of the first's lit cells are lit in the second too.

Two stimuli cut the retina into four areas, and a unit fires for both when its net input from the
shared area, added to that from either stimulus's own area, reaches the threshold.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.fft import irfft2, next_fast_len, rfft2
from scipy.special import gammaln, xlogy

from mark1.errors import InputError
from mark1.limits import CELLS
from mark1.settings import Settings

Chances = NDArray[np.float64]

_MOST_POISSON_WIRES = 300
"""Beyond this mean, a unit that takes no cell twice may run out of cells."""


class Areas(NamedTuple):
    """The shares of the retina lit by both stimuli, by one or the other alone, and by neither."""

    both: float
    first: float
    second: float
    neither: float

    @classmethod
    def of(cls, lit: float, overlap: float) -> "Areas":
        for name, share in (("lit", lit), ("overlap", overlap)):
            if not 0 <= share <= 1:
                raise InputError(f"{name} cannot be {share:g}. It takes a share from 0 to 1.")
        if overlap < least_overlap(lit) - 1e-9:
            raise InputError(
                f"Two stimuli that each light {lit:g} of the retina cannot have an overlap of "
                f"{overlap:g}. Raise overlap to {np.ceil(least_overlap(lit) * 1e4) / 1e4:g} or "
                "more, or lower lit."
            )
        own = lit * (1 - overlap)
        return cls(lit * overlap, own, own, max(1 - lit - own, 0.0))

    @property
    def cells(self) -> tuple[int, int, int, int]:
        """The same four areas, to the nearest whole cells."""
        lit = round((self.both + self.first) * CELLS)
        own = min(round(self.first * CELLS), lit, CELLS - lit)
        return lit - own, own, own, CELLS - lit - own


def least_overlap(lit: float) -> float:
    """Stimuli that light over half of the retina must share some cells."""
    return 2 - 1 / lit if lit > 0.5 else 0.0


def why_no_formula(settings: Settings) -> str | None:
    """What keeps theory from these settings, or None if `pa` and `pc` are exact for them."""
    s = settings
    if s.wiring not in ("binomial", "poisson", "direct"):
        return f"wiring={s.wiring} has no formula, since its activity depends on where the light is"
    if s.failed_cells or s.failed_wires or s.failed_a_units:
        return "the formulas are for a machine with no failed cells, wires or A-units"
    if (
        s.wiring == "poisson"
        and not s.repeats
        and s.excitatory + s.inhibitory > _MOST_POISSON_WIRES
    ):
        return "there is no formula for Poisson units that may run out of different cells"
    return None


def pa(settings: Settings, lit: float) -> float:
    """The chance that an A-unit fires. Without `repeats`, `lit` is taken to the nearest cell."""
    return _fires_for_both(settings, Areas.of(lit, 1.0))


def pc(settings: Settings, lit: float, overlap: float) -> float | None:
    """The chance that a unit fires for a second stimulus too; None if it never fires for one."""
    both, first = _fires_for_both(settings, Areas.of(lit, overlap)), pa(settings, lit)
    return min(both / first, 1.0) if first else None


def _fires_for_both(s: Settings, areas: Areas) -> float:
    if reason := why_no_formula(s):
        raise InputError(f"Theory cannot help here: {reason}. mark1.predict measures it instead.")
    if s.wiring == "poisson":
        formula = _poisson_with_repeats if s.repeats else _poisson_without_repeats
    else:
        formula = _fixed_with_repeats if s.repeats else _fixed_without_repeats
    return float(np.clip(formula(s.excitatory, s.inhibitory, s.threshold, areas), 0, 1))


def _fixed_with_repeats(x: int, y: int, threshold: int, areas: Areas) -> float:
    """Add the wires one at a time to a table of chances of (first net input, second net input)."""
    joint = np.ones((1, 1))
    excitatory = np.array([[areas.neither, areas.second], [areas.first, areas.both]])
    for wire in [excitatory] * x + [excitatory[::-1, ::-1]] * y:
        size, before = len(joint), joint
        joint = np.zeros((size + 1, size + 1))
        for (down, across), chance in np.ndenumerate(wire):
            if chance:
                joint[down : down + size, across : across + size] += chance * before
    least = max(threshold + y, 0)
    return float(joint[least:, least:].sum())


def _fixed_without_repeats(x: int, y: int, threshold: int, areas: Areas) -> float:
    """Let each cell be excitatory, inhibitory or unused by itself, and then fix the totals.

    The areas are then independent, so their tables of (excitatory, inhibitory) counts convolve.
    """
    e, i = np.ogrid[: x + 1, : y + 1]

    def counts(cells: int) -> Chances:
        unused = np.maximum(cells - e - i, 0)
        ways = _log_choose(cells, e + i) + _log_choose(e + i, e)
        odds = xlogy(e, x / CELLS) + xlogy(i, y / CELLS) + xlogy(unused, (CELLS - x - y) / CELLS)
        return np.asarray(np.exp(ways + odds))

    both, own, _, neither = map(counts, areas.cells)
    totals = counts(CELLS)[x, y]
    if not areas.cells[1]:  # one stimulus: whatever is not lit is dark
        return float((both * neither[::-1, ::-1])[e - i >= threshold].sum() / totals)
    shape = [next_fast_len(min(3 * n, CELLS) + 1) for n in (x, y)]  # nothing wraps round to (x, y)
    spectrum = np.zeros_like(rfft2(both, shape))
    for net in range(-y, x + 1):
        shared, enough = both * (e - i == net), own * (e - i >= threshold - net)
        if shared.any() and enough.any():
            spectrum += rfft2(shared, shape) * rfft2(enough, shape) ** 2
    return float(irfft2(spectrum * rfft2(neither, shape), shape)[x, y] / totals)


def _poisson_with_repeats(x: int, y: int, threshold: int, areas: Areas) -> float:
    """Each area's net input is an independent difference of two Poisson counts (Skellam)."""
    wires = np.arange(_most_wires(x + y) + 1)

    def net_input(share: float) -> Chances:
        return np.convolve(_poisson(wires, x * share), _poisson(wires, y * share)[::-1])

    return float(net_input(areas.both) @ _enough(net_input(areas.first), threshold) ** 2)


def _poisson_without_repeats(x: int, y: int, threshold: int, areas: Areas) -> float:
    """A Poisson number of different cells, each of them excitatory with chance x / (x + y)."""
    both, own, _, neither = areas.cells
    most = _most_wires(x + y)
    lit_wires, dark_wires = np.ogrid[: min(both + 2 * own, 3 * most) + 1, : min(neither, most) + 1]
    total = lit_wires + dark_wires
    ways = np.exp(_log_choose(neither, dark_wires) - _log_choose(CELLS, total))
    one_set = (_poisson(total, x + y) * ways).sum(axis=1)  # of so many cells in the lit areas

    def net_input(cells: int) -> Chances:
        """For each number of wires from an area, the ways to choose them × each net's chance."""
        table = np.zeros((min(cells, most) + 1, 2 * most + 1))
        table[0, most] = 1
        for k in range(len(table) - 1):
            table[k + 1] = (
                np.convolve(table[k], (y, 0, x), "same") / (x + y) * (cells - k) / (k + 1)
            )
        return table

    enough = _enough(net_input(own), threshold)
    own_wires = np.add.outer(np.arange(len(enough)), np.arange(len(enough)))
    return sum(
        float(((enough * shared) @ enough.T * one_set[k + own_wires]).sum())
        for k, shared in enumerate(net_input(both))
    )


def _enough(net_input: Chances, threshold: int) -> Chances:
    """For each net from the shared area, the chance that this area's net makes up the threshold.

    The last axis runs from -n to n.
    """
    size = net_input.shape[-1]
    at_least = np.cumsum(net_input[..., ::-1], axis=-1)[..., ::-1]
    needed = threshold + size - 1 - np.arange(size)
    return np.asarray(at_least[..., needed.clip(0, size - 1)] * (needed < size))


def _most_wires(mean: int) -> int:
    """A Poisson count passes this with a chance below 1e-20."""
    return int(mean + 10 * mean**0.5 + 15)


def _poisson(count: NDArray[np.integer], mean: float) -> Chances:
    return np.asarray(np.exp(xlogy(count, mean) - mean - gammaln(count + 1)))


def _log_choose(n: int | NDArray[np.integer], k: NDArray[np.integer]) -> Chances:
    """Minus infinity where k is more than n."""
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(np.maximum(n - k + 1, 0)))
