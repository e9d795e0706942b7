"""Test errors of `modern` and of Kussul's settings, mean of three seeds.

Needs MARK1_MNIST. MARK1_FASHION may name a folder with Fashion-MNIST's IDX files too.
"""

import os
from collections.abc import Iterator
from dataclasses import asdict

from timing import idx_set, print_table

import mark1
from mark1.camera.aids import AIDS
from mark1.sim.experiments import kussul

SEEDS = (0, 1, 2)
MACHINES = {
    "Kussul's settings": asdict(kussul.MACHINE.but(wiring="window", window=0.6)),
    "`modern`, no aids or copies": {"preset": "modern", "copies": 0, **dict.fromkeys(AIDS, False)},
    "`modern`, no copies": {"preset": "modern", "copies": 0},
    "`modern`": {"preset": "modern"},
}


def mean_errors(settings: mark1.Settings, cards: mark1.Patterns, test: mark1.Patterns) -> str:
    machines = (mark1.Machine(cards.classes, settings, seed=seed) for seed in SEEDS)
    right = [mark1.train(machine, cards, test).test_accuracy or 0 for machine in machines]
    return f"{(1 - sum(right) / len(right)) * len(test):,.0f}"


def rows() -> Iterator[list[str]]:
    for name, variable in (("MNIST", "MARK1_MNIST"), ("Fashion-MNIST", "MARK1_FASHION")):
        if variable in os.environ:
            cards, test = idx_set(os.environ[variable])
            for a_units in (1000, 8000, 32_000):
                each = (
                    mark1.Settings.of(**values | {"a_units": a_units})
                    for values in MACHINES.values()
                )
                yield [name, f"{a_units:,}", *(mean_errors(one, cards, test) for one in each)]


def main() -> None:
    print_table(["Set", "A-units", *MACHINES], rows())
