"""The operator's work as compiled loops over settled activity."""

import numpy as np
from numpy.typing import NDArray

from mark1.compiled import inlined, kernel
from mark1.parts.association import Activity
from mark1.parts.potentiometers import Active, Potentiometers, coast, tally, turn
from mark1.rule import decode, respond
from mark1.sim.fast.steps import MOST_ACTIVE, Steps, follow, tally_steps
from mark1.sim.procedures import Desk, judge
from mark1.sim.readings import Readings
from mark1.spec import Spec


@kernel
def learn(
    spec: Spec,
    pots: Potentiometers,
    steps: Steps,
    desk: Desk,
    activity: Activity,
    class_of: NDArray[np.int32],
    order: NDArray[np.int64],
    first_exposure: int,
) -> tuple[int, int, bool]:
    """Expose cards in `order`. Returns the errors, the corrections, and whether `steps` still holds."""
    errors = corrections = 0
    narrow = len(steps) > 0
    for shown in range(len(order)):
        i, exposure = order[shown], first_exposure + shown
        active = activity.units[activity.starts[i] : activity.starts[i + 1]]
        _respond(spec, pots.wipers_uv, steps, narrow, desk, active)
        error, reinforced = judge(spec, desk, class_of[i], len(active), exposure)
        errors += error
        if reinforced:
            corrections += 1
            turn(spec, pots, active, desk.directions, spec.pulse_ms, exposure)
            if spec.wiper_noise_uv:
                coast(spec, pots, active, desk.directions, exposure)
            narrow = narrow and follow(spec, steps, pots.wipers_uv, active, desk.directions)
    return errors, corrections, narrow


@kernel
def answer(
    spec: Spec,
    wipers_uv: NDArray[np.int64],
    steps: Steps,
    desk: Desk,
    activity: Activity,
    readings: Readings,
) -> None:
    """Fill `readings` for every card, with learning off."""
    for i in range(len(activity.starts) - 1):
        active = activity.units[activity.starts[i] : activity.starts[i + 1]]
        _respond(spec, wipers_uv, steps, len(steps) > 0, desk, active)
        readings.answers[i] = decode(spec.readout, desk.response, spec.classes)
        readings.active[i] = len(active)
        for r in range(spec.r_units):
            readings.sums_uv[i, r] = desk.sums_uv[r]


@inlined
def _respond(
    spec: Spec, wipers_uv: NDArray[np.int64], steps: Steps, narrow: bool, desk: Desk, active: Active
) -> None:
    if narrow and len(active) <= MOST_ACTIVE:
        tally_steps(spec, steps, active, desk.sums_uv)
    else:
        tally(spec, wipers_uv, active, desk.sums_uv)
    respond(spec.readout, desk.sums_uv, spec.dead_zone_uv, desk.response)
