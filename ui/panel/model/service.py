"""Hands on the machine: its switches, its dials and its failed parts."""

from collections.abc import Callable
from typing import Final

from mark1.camera.aids import AIDS as CAMERA_AIDS
from mark1.machine import Machine
from mark1.settings import TABLE
from mark1.ui.panel.model.bench import Bench
from mark1.ui.panel.model.parts import Part, r_unit_of, row_of
from mark1.ui.panel.words import words

_FALLIBLE: Final = ("cells", "wires", "a_units", "motors")


def switch_aid(bench: Bench, name: str, on: bool) -> None:
    bench.stop()
    value = bench.aids[name] if on else TABLE[name].default
    vet = bench.machine.settings.vet_aids and name not in CAMERA_AIDS  # a choice by hand stands
    _tinker(bench, lambda machine: machine.adjust(vet_aids=vet, **{name: value}))
    if bench.trained:
        bench.say(words("notice.aid_changed"))


def zero_weights(bench: Bench) -> None:
    def zero() -> None:
        bench.stop()
        _tinker(bench, Machine.zero_weights)
        bench.forget_training()
        bench.say(words("notice.zeroed"))

    bench.confirm_loss(zero)


def rewire(bench: Bench) -> None:
    """Wire the plugboard by the next seed."""
    bench.rewire(wiring_seed=(int(bench.machine.spec.wiring_seed) + 1) % 2**63)


def force(bench: Bench, r_unit: int, direction: int) -> None:
    """Hold a force switch over, until `bench.stop`."""
    bench.stop()
    bench.runner.force(r_unit, direction)
    bench.changed()


def turn_dial(bench: Bench, a_unit: int, volts: float) -> None:
    r_unit = r_unit_of(bench.machine, a_unit, bench.probe.r_unit)
    _tinker(bench, lambda machine: machine.turn_dial(r_unit, a_unit, volts))


def tap(bench: Bench, part: Part) -> None:
    """Pin a part for inspection or let it go; or, with the fault switch on, fail or mend it."""
    probe, scope = bench.probe, bench.scope
    if probe.failing and part.kind != "r_units":
        kind, failed = part.kind, not bench.machine.failed(part.kind)[part.number]
        _tinker(bench, lambda machine: machine.failed(kind).put(part.number, failed))
        probe.pinned = part
    else:
        probe.pinned = None if probe.pinned == part else part
    if part.kind == "r_units":
        probe.r_unit = part.number
    elif part.kind == "a_units":
        scope.aim_at_unit(part.number, probe.r_unit)
    elif part.kind == "cells":
        scope.aim(part.number, scope.a_unit, scope.r_unit)


def is_seized(bench: Bench, a_unit: int) -> bool:
    return bool(bench.machine.failed("motors")[row_of(bench.machine, bench.probe.r_unit), a_unit])


def seize(bench: Bench, a_unit: int, seized: bool) -> None:
    row = row_of(bench.machine, bench.probe.r_unit)
    _tinker(bench, lambda machine: machine.failed("motors")[row].put(a_unit, seized))


def any_failed(machine: Machine) -> bool:
    return any(machine.failed(part).any() for part in _FALLIBLE)


def mend_all(bench: Bench) -> None:
    def mend(machine: Machine) -> None:
        for part in _FALLIBLE:
            machine.failed(part).fill(False)

    _tinker(bench, mend)


def _tinker(bench: Bench, change: Callable[[Machine], object]) -> None:
    bench.runner.tinker(change)
    bench.changed()
