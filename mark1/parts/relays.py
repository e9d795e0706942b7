"""A bank of relays. A change takes the closing or opening time; one undone sooner never appears.

drive  ───┐▔▔▔▔▔▔▔▔▔▔▔▔┌──────┐▔┌─────
state  ───────┐▔▔▔▔▔▔▔▔▔▔▔┌───────────
          close_ms     open_ms
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.compiled import inlined
from mark1.spec import Spec

NEVER = 2**62


class Relays(NamedTuple):
    """0 is open and 1 closed. An R-unit's relay is polarised, and closes to +1 or to -1."""

    state: NDArray[np.int8]
    drive: NDArray[np.int8]
    due_ms: NDArray[np.int64]
    """When `state` will follow `drive`, or NEVER where it already has."""


def open_relays(count: int) -> Relays:
    return Relays(np.zeros(count, np.int8), np.zeros(count, np.int8), np.full(count, NEVER))


@inlined
def drive(spec: Spec, relays: Relays, i: int, to: int, now_ms: int) -> int:
    """Drive a relay's coil. Returns when this will move its contact, or NEVER."""
    if to == relays.drive[i]:
        return NEVER
    due_ms = NEVER if to == relays.state[i] else now_ms + (spec.close_ms if to else spec.open_ms)
    relays.drive[i], relays.due_ms[i] = to, due_ms
    return due_ms


@inlined
def switch(relays: Relays, i: int) -> int:
    """Move a contact that is due. Returns by how much its state changed."""
    change = int(relays.drive[i] - relays.state[i])
    relays.state[i], relays.due_ms[i] = relays.drive[i], NEVER
    return change


@inlined
def next_due_ms(relays: Relays) -> int:
    soonest = NEVER
    for i in range(len(relays.due_ms)):
        soonest = min(soonest, relays.due_ms[i])
    return soonest
