"""`mark1 test`, `mark1 classify` and `mark1 show`: the commands that only look."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from mark1.errors import InputError
from mark1.settings import Settings
from mark1.ui.cli import options as o
from mark1.ui.cli.output import percent, print_json, print_table, say

if TYPE_CHECKING:
    from mark1.camera.framing import Framing
    from mark1.patterns import Patterns
    from mark1.sim.testing import Score

commands = typer.Typer()

_MARKS = ("machine", "accuracy", "errors", "undecided", "patterns", "problem")
_WIDEST_CONFUSION = 12


@commands.command()
def test(
    machines: Annotated[list[Path], Argument(metavar="MACHINE", help="Saved machines.")],
    patterns: o.PatternsArgument,
    classes: o.Classes = None,
    out: Annotated[
        Path | None, Option("--out", "--csv", metavar="CSV", help="Write a row for each machine.")
    ] = None,
    engine: o.Engine = "auto",
    encoding: o.Encoding = "utf-8",
    label_column: o.LabelColumn = None,
    as_json: o.Json = False,
) -> None:
    """Test saved machines on labelled cards. Several machines give one CSV."""
    import mark1
    from mark1.files.atomic import check_outputs
    from mark1.files.spreadsheet import csv_text, write_csv

    check_outputs([out], [*machines, patterns])

    @cache
    def cards(how: str, pattern_seed: int, framing: Framing | None) -> Patterns:
        settings = Settings(framing=how, pattern_seed=pattern_seed)
        return o.Reader(settings, classes, encoding, label_column).test_patterns(patterns, framing)

    marks: list[dict[str, Any]] = []
    for path in machines:
        try:
            machine = mark1.load(path)
            seen = cards(machine.settings.framing, machine.settings.pattern_seed, machine.framing)
            score = mark1.score(machine, seen, engine)
            marks.append({"machine": str(path), **score.summary()})
        except InputError as error:
            if len(machines) == 1:
                raise
            say(f"Error: {path} was not marked. {error}")
            marks.append({"machine": str(path), "problem": str(error)})

    rows = [[mark.get(column) for column in _MARKS] for mark in marks]
    if out:
        write_csv(out, _MARKS, rows)
        say(f"Wrote {out}")
    if as_json:
        print_json(marks if len(machines) > 1 else marks[0])
    elif len(machines) == 1:
        _print_score(score)
    elif not out:
        print(*csv_text(_MARKS, rows).split("\r\n")[:-1], sep="\n")
    if any("problem" in mark for mark in marks):
        raise typer.Exit(2)


def _print_score(score: Score) -> None:
    right = score.patterns - score.errors
    print(f"{percent(score.accuracy)} right: {right:,} of {score.patterns:,} cards.\n")
    answers = (*score.classes, "not sure")
    shown = [(k, row) for k, row in enumerate(score.confusion.tolist()) if any(row)]
    if len(score.classes) <= _WIDEST_CONFUSION:
        print_table(("class \\ answer", *answers), ((answers[k], *row) for k, row in shown))
        return

    def mistakes(k: int, row: list[int]) -> str:
        worst = sorted((j for j, n in enumerate(row) if n and j != k), key=lambda j: -row[j])
        return ", ".join(f"{answers[j]} ({row[j]:,})" for j in worst[:3])

    rows = ((answers[k], mistakes(k, row), f"{row[k]:,} of {sum(row):,}") for k, row in shown)
    print_table(("class", "most often taken for", "right"), rows, text_columns=2)


@commands.command()
def classify(
    machine_file: o.MachineArgument,
    files: Annotated[list[str], Argument(metavar="FILE", help="Pictures, folders, grids or sets.")],
    encoding: o.Encoding = "utf-8",
    label_column: o.LabelColumn = None,
    as_json: o.Json = False,
) -> None:
    """Name the class of each picture, or of each card of a set."""
    import numpy as np

    import mark1
    from mark1.readers.folders import pictures_in

    machine = mark1.load(machine_file)
    files = [
        str(file)
        for given in files
        for file in (pictures_in(Path(given)) if os.path.isdir(given) else [given])  # noqa: PTH112
    ]
    reader = o.Reader(machine.settings, None, encoding, label_column)
    stacks = [reader.cards(file, machine.framing) for file in files]
    places = [
        {"file": file} | ({"card": n + 1} if len(stack) > 1 else {})
        for file, stack in zip(files, stacks, strict=True)
        for n in range(len(stack))
    ]
    labels = mark1.classify(machine, np.concatenate(stacks))
    if as_json:
        print_json([place | {"label": label} for place, label in zip(places, labels, strict=True)])
        return
    for place, label in zip(places, labels, strict=True):
        print(":".join(map(str, place.values())), "not sure" if label is None else label, sep="\t")


@commands.command()
def show(
    file: Annotated[str, Argument(metavar="FILE", help="A picture, a grid, a set or a task.")],
    card: Annotated[int, Option(metavar="N", help="Which card of a set, from 1.")] = 1,
    machine_file: Annotated[
        Path | None, Option("--machine", metavar="MACHINE", help="Use this machine's camera.")
    ] = None,
    out: Annotated[
        Path | None, Option("--out", "--save", metavar="PNG", help="Also write it as a picture.")
    ] = None,
    classes: o.Classes = None,
    preset: o.Preset = None,
    config: o.Config = None,
    sets: o.Sets = None,
    encoding: o.Encoding = "utf-8",
    label_column: o.LabelColumn = None,
    as_json: o.Json = False,
) -> None:
    """Print what the retina sees: 20 lines of # and ."""
    import mark1
    from mark1.camera.aids import through_aids
    from mark1.files.atomic import check_outputs
    from mark1.files.cards import write_card
    from mark1.limits import FULL_LIGHT

    check_outputs([out], [file, machine_file, config])
    changes = o.changes_from(preset, config, None, sets)
    machine = mark1.load(machine_file) if machine_file else None
    settings = machine.settings.but(**changes) if machine else Settings.of(**changes)
    cards = o.Reader(settings, classes, encoding, label_column).cards(
        file, machine.framing if machine else None
    )
    if not 1 <= card <= len(cards):
        raise InputError(f"{file} has no card {card}. Give --card from 1 to {len(cards):,}.")
    lit = through_aids(settings, cards[card - 1 : card])[0] > FULL_LIGHT * settings.trip_point
    lines = ["".join(".#"[on] for on in row) for row in lit.tolist()]
    if out:
        write_card(lit.astype("uint8") * FULL_LIGHT, out)
    if as_json:
        print_json({"file": file, "card": card, "cards": len(cards), "retina": lines})
        return
    print(*lines, sep="\n")
    if len(cards) > 1:
        say(f"Card {card:,} of {len(cards):,}. Choose another with --card.")
