"""The plugboard: wires from S-units to A-units, each excitatory (+1) or inhibitory (-1)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.limits import CELLS


class Plugboard(NamedTuple):
    """A-unit `a` has the wires from `starts[a]` up to `starts[a + 1]`."""

    starts: NDArray[np.int64]
    cells: NDArray[np.int16]
    signs: NDArray[np.int8]
    failed: NDArray[np.bool_]

    @property
    def units(self) -> NDArray[np.int32]:
        """The A-unit of each wire."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    def matrix(self) -> NDArray[np.int32]:
        """Each cell's net effect on each A-unit, through the sound wires: shape (400, A-units)."""
        net = np.zeros((CELLS, len(self.starts) - 1), np.int32)
        np.add.at(net, (self.cells, self.units), self.signs * ~self.failed)
        return net


class Fanout(NamedTuple):
    """The sound wires by cell: cell `c` has those from `starts[c]` up to `starts[c + 1]`."""

    starts: NDArray[np.int64]
    units: NDArray[np.uint32]
    signs: NDArray[np.int8]


def fanout_of(board: Plugboard) -> Fanout:
    sound = ~board.failed
    cells = board.cells[sound]
    order = np.argsort(cells, kind="stable")
    starts = np.searchsorted(cells[order], np.arange(CELLS + 1))
    return Fanout(starts, board.units[sound][order].astype(np.uint32), board.signs[sound][order])
