"""Whole commands, from typing them to getting the prompt back."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from timing import digits, in_turn, print_table, seconds

COMMANDS = """
--help
settings
show alphabet
train alphabet
train alphabet --engine events
train alphabet --trace run.csv
train digits --preset modern
train 60000.npz --save old.mark1
train 60000.npz --preset modern --save new.mark1
test new.mark1 60000.npz
classify new.mark1 60000.npz
export new.mark1 --weights weights.csv --wiring wiring.csv
theory --lit 0.2 --overlap 0.5
inspect alphabet
inspect 60000.npz
damage shapes
compare digits
compare 6000.npz --holdout 0.2
panel --screenshot panel.png
reproduce
"""


def run(command: str, folder: str, **environment: str) -> None:
    arguments = [sys.executable, "-m", "mark1", *command.split()]
    subprocess.run(
        arguments, cwd=folder, env=os.environ | environment, check=True, capture_output=True
    )


def rows(folder: str) -> Iterator[list[str]]:
    for count in (6000, 60_000):
        cards, _ = digits(count)
        np.savez(Path(folder, f"{count}.npz"), images=cards.cards, labels=cards.class_of)
    first = partial(run, "train alphabet", folder, NUMBA_CACHE_DIR=str(Path(folder, "cache")))
    yield ["`mark1 train alphabet`, the very first run", seconds(in_turn(first, rounds=1)[0][0])]
    for command in COMMANDS.strip().splitlines():
        yield [
            f"`mark1 {command}`",
            seconds(in_turn(partial(run, command, folder), rounds=3)[0][0]),
        ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table(["Command", "Time"], rows(folder))
