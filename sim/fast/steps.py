"""A narrow copy of the wipers, counted in motor steps, from which 16 R-units are summed at once.

The wipers in microvolts stay the truth. The copy checks itself as it follows them, and is given
up once a wiper is not a whole number of steps that fits.
"""

import numpy as np
from numpy.typing import NDArray

from mark1.compiled import inlined, kernel
from mark1.lanes import COUNTERS, count_up, counter, spread
from mark1.parts.potentiometers import Active
from mark1.rule import CODE, Signs
from mark1.spec import Spec

Steps = NDArray[np.int16]
"""Shape (groups of 16 R-units, A-units, 16)."""

NO_STEPS: Steps = np.empty((0, 0, COUNTERS), np.int16)
MOST_ACTIVE = 2**16
"""With more, a 32-bit counter could overflow."""


def steps_of(spec: Spec, wipers_uv: NDArray[np.int64]) -> Steps:
    """The copy, or NO_STEPS where there can be none or it would not pay."""
    if spec.readout == CODE or spec.r_units < 3 or spec.gamma:
        return NO_STEPS
    shape = (-(-spec.r_units // COUNTERS), spec.a_units, COUNTERS)
    room = np.zeros(np.prod(shape) + COUNTERS, np.int16)
    skip = -room.ctypes.data // 2 % COUNTERS  # so that no row straddles two cache lines
    steps = room[skip : skip + np.prod(shape)].reshape(shape)
    everything = np.arange(spec.a_units, dtype=np.uint32), np.ones(spec.r_units, np.int8)
    return steps if follow(spec, steps, wipers_uv, *everything) else NO_STEPS


@kernel
def follow(
    spec: Spec, steps: Steps, wipers_uv: NDArray[np.int64], active: Active, directions: Signs
) -> bool:
    """Copy the wipers that a pulse moved, and say whether they all fitted."""
    step_uv = spec.speed_uv_per_ms * spec.pulse_ms
    per_uv, fitted = 1 / step_uv, True
    for r in range(spec.r_units):
        if directions[r]:
            wipers, column = wipers_uv[r], steps[r // COUNTERS, :, r % COUNTERS]
            for i in range(len(active)):
                count = np.int16(np.int64(np.rint(wipers[active[i]] * per_uv)))
                column[active[i]] = count
                fitted &= count * step_uv == wipers[active[i]]
    return bool(fitted)


@inlined
def tally_steps(spec: Spec, steps: Steps, active: Active, sums_uv: NDArray[np.int64]) -> None:
    """As `potentiometers.tally`."""
    for group in range(len(steps)):
        rows, total = steps[group], spread(0)
        for i in range(len(active)):
            total = count_up(total, rows, active[i] * COUNTERS)
        for r in range(group * COUNTERS, min((group + 1) * COUNTERS, spec.r_units)):
            sums_uv[r] = counter(total, r % COUNTERS) * spec.speed_uv_per_ms * spec.pulse_ms
