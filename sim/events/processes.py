"""The SimPy process of a bank of like parts, and the order of events within one tick."""

from __future__ import annotations

from collections.abc import Callable, Generator
from enum import IntEnum

import simpy

from mark1.parts.relays import NEVER

Process = Generator[simpy.Event, object, None]


class Turn(IntEnum):
    """Who acts first within a tick.

    Later banks go first, so a change that has lasted exactly its delay does appear. The operator
    goes last, and reads all that the tick brought.
    """

    R_RELAYS = 1
    MOTORS = 2
    A_RELAYS = 3
    S_RELAYS = 4
    PHOTOCELLS = 5
    DECAY = 6
    OPERATOR = 7


class Alarm(simpy.Event):
    """A timeout that keeps its turn within the tick."""

    def __init__(self, env: simpy.Environment, delay_ms: float, turn: int) -> None:
        self.env, self.callbacks, self._ok, self._value = env, [], True, None
        env.schedule(self, turn, delay_ms)  # type: ignore[arg-type]


class Bank:
    """Sleeps until some of its parts are due, switches those together, and wakes the next bank."""

    def __init__(
        self,
        env: simpy.Environment,
        turn: Turn,
        switch: Callable[[int], tuple[int, int]],
        feeds: Bank | None,
        watchers: list[Callable[[], None]],
    ) -> None:
        self.due_ms = NEVER
        self._process = env.process(self._run(env, int(turn), switch, feeds, watchers))

    def wake_by(self, due_ms: int) -> None:
        if due_ms < self.due_ms:
            self.due_ms = due_ms
            self._process.interrupt()

    def _run(
        self,
        env: simpy.Environment,
        turn: int,
        switch: Callable[[int], tuple[int, int]],
        feeds: Bank | None,
        watchers: list[Callable[[], None]],
    ) -> Process:
        while True:
            due_ms = self.due_ms
            try:
                yield env.event() if due_ms == NEVER else Alarm(env, due_ms - env.now, turn)
            except simpy.Interrupt:
                continue
            self.due_ms, onward_ms = switch(due_ms)
            if feeds and onward_ms < feeds.due_ms:
                feeds.wake_by(onward_ms)
            for watch in watchers:
                watch()
