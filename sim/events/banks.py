"""What each bank does at a tick when some of its contacts are due.

Each returns when it is next due itself, and when the changes it made fall due in the next bank.
"""

import numpy as np
from numpy.typing import NDArray

from mark1.compiled import inlined, kernel
from mark1.limits import CELLS
from mark1.parts.hardware import AUnits
from mark1.parts.plugboard import Fanout
from mark1.parts.potentiometers import (
    Active,
    Potentiometers,
    after_travel,
    feeding,
    source_set,
    travel_uv,
)
from mark1.parts.relays import NEVER, Relays, drive, next_due_ms, switch
from mark1.rule import Signs, respond
from mark1.spec import Spec

Sums = NDArray[np.int64]


@kernel
def trip_cells(spec: Spec, tripped: Relays, s_relays: Relays, now_ms: int) -> tuple[int, int]:
    onward_ms = NEVER
    for cell in range(CELLS):
        if tripped.due_ms[cell] <= now_ms:
            switch(tripped, cell)
            onward_ms = min(onward_ms, drive(spec, s_relays, cell, tripped.state[cell], now_ms))
    return next_due_ms(tripped), onward_ms


@kernel
def switch_s_relays(
    spec: Spec,
    s_relays: Relays,
    fanout: Fanout,
    net: NDArray[np.int32],
    a_units: AUnits,
    a_relays: Relays,
    now_ms: int,
) -> tuple[int, int]:
    for cell in range(CELLS):
        if s_relays.due_ms[cell] <= now_ms:
            change = switch(s_relays, cell)
            for wire in range(fanout.starts[cell], fanout.starts[cell + 1]):
                net[fanout.units[wire]] += change * fanout.signs[wire]
    return next_due_ms(s_relays), drive_a_relays(spec, net, a_units, a_relays, now_ms)


@inlined
def drive_a_relays(
    spec: Spec, net: NDArray[np.int32], a_units: AUnits, a_relays: Relays, now_ms: int
) -> int:
    """Compare each A-unit's net input with the threshold."""
    due_ms = NEVER
    for a in range(len(net)):
        fires = (net[a] >= spec.threshold) & (not a_units.failed[a])
        due_ms = min(due_ms, drive(spec, a_relays, a, fires, now_ms))
    return due_ms


@kernel
def switch_a_relays(
    spec: Spec,
    a_relays: Relays,
    wipers_uv: Sums,
    sums_uv: Sums,
    response: Signs,
    r_relays: Relays,
    now_ms: int,
) -> tuple[int, int]:
    for r in range(spec.r_units):
        row, first, end = source_set(spec, r)
        due_ms, drives, wipers = (
            a_relays.due_ms[first:end],
            a_relays.drive[first:end],
            wipers_uv[row, first:end],
        )
        change_uv = 0
        for a in range(len(due_ms)):
            change_uv += (due_ms[a] <= now_ms) * (wipers[a] if drives[a] else -wipers[a])
        sums_uv[r] += change_uv
    for a in range(len(a_relays.state)):
        if a_relays.due_ms[a] <= now_ms:
            switch(a_relays, a)
    return next_due_ms(a_relays), drive_r_relays(spec, sums_uv, response, r_relays, now_ms)


@inlined
def drive_r_relays(
    spec: Spec, sums_uv: Sums, response: Signs, r_relays: Relays, now_ms: int
) -> int:
    """Apply the rule to the sums. `response` is room to work in."""
    respond(spec.readout, sums_uv, spec.dead_zone_uv, response)
    due_ms = NEVER
    for r in range(spec.r_units):
        due_ms = min(due_ms, drive(spec, r_relays, r, response[r], now_ms))
    return due_ms


@kernel
def switch_r_relays(r_relays: Relays, now_ms: int) -> tuple[int, int]:
    for r in range(len(r_relays.state)):
        if r_relays.due_ms[r] <= now_ms:
            switch(r_relays, r)
    return next_due_ms(r_relays), NEVER


@kernel
def follow_motors(
    spec: Spec,
    pots: Potentiometers,
    directions: Signs,
    sums_uv: Sums,
    response: Signs,
    r_relays: Relays,
    active: Active,
    started_ms: int,
    now_ms: int,
) -> tuple[int, int]:
    """Bring the sums up to date with the running motors, and find when the response next changes.

    A sum only rises or only falls while its motors run, so that time is found by bisection.
    """
    _sum_after(spec, pots, active, directions, now_ms - started_ms, sums_uv)
    onward_ms = drive_r_relays(spec, sums_uv, response, r_relays, now_ms)
    same_ms, probe_ms = now_ms, now_ms + spec.pulse_ms
    changed_ms = probe_ms
    while same_ms < probe_ms:
        _sum_after(spec, pots, active, directions, probe_ms - started_ms, sums_uv)
        respond(spec.readout, sums_uv, spec.dead_zone_uv, response)
        changed = False
        for r in range(spec.r_units):
            changed |= response[r] != r_relays.drive[r]
        same_ms, changed_ms = (same_ms, probe_ms) if changed else (probe_ms, changed_ms)
        probe_ms = (same_ms + changed_ms) // 2
    _sum_after(spec, pots, active, directions, now_ms - started_ms, sums_uv)
    return changed_ms, onward_ms


@kernel
def _sum_after(
    spec: Spec, pots: Potentiometers, active: Active, directions: Signs, ms: int, sums_uv: Sums
) -> None:
    """The reinforced R-units' sums once their motors have run this long."""
    for r in range(spec.r_units):
        if directions[r]:
            row, units = feeding(spec, active, r)
            total_uv = 0
            for a in units:
                uv = travel_uv(spec, pots, row, a, directions[r], ms)
                total_uv += after_travel(spec, pots, row, a, uv)[0]
            sums_uv[r] = total_uv
