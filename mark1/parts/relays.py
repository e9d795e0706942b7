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
def drive(spec: Spec, relays: Relays, to: NDArray[np.int8], now_ms: int) -> int:
    """Drive every coil. Returns when the bank is next due."""
    closed_ms, opened_ms, soonest = now_ms + spec.close_ms, now_ms + spec.open_ms, NEVER
    for i in range(len(to)):
        wanted, old_ms = to[i], relays.due_ms[i]
        new_ms = NEVER if wanted == relays.state[i] else closed_ms if wanted else opened_ms
        due_ms = old_ms if wanted == relays.drive[i] else new_ms
        relays.drive[i], relays.due_ms[i], soonest = wanted, due_ms, min(soonest, due_ms)
    return soonest


@inlined
def switch(relays: Relays, now_ms: int) -> int:
    """Move every contact that is due. Returns when the bank is next due."""
    soonest = NEVER
    for i in range(len(relays.state)):
        state, driven, old_ms = relays.state[i], relays.drive[i], relays.due_ms[i]
        due_ms = NEVER if old_ms <= now_ms else old_ms
        relays.state[i] = driven if old_ms <= now_ms else state
        relays.due_ms[i], soonest = due_ms, min(soonest, due_ms)
    return soonest


@inlined
def next_due_ms(relays: Relays) -> int:
    soonest = NEVER
    for i in range(len(relays.due_ms)):
        soonest = min(soonest, relays.due_ms[i])
    return soonest
