"""`mark1 export` and `mark1 settings`: what is inside a machine."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from mark1.errors import InputError
from mark1.settings import SOURCES, TABLE, Settings
from mark1.ui.cli import options as o
from mark1.ui.cli.output import print_json, print_table, say

commands = typer.Typer()


@commands.command()
def export(
    machine_file: o.MachineArgument,
    weights: Annotated[Path | None, Option(metavar="CSV", help="a_unit,r_unit,volts")] = None,
    wiring: Annotated[Path | None, Option(metavar="CSV", help="a_unit,row,column,sign")] = None,
    cards: Annotated[
        Path | None, Option(metavar="DIR", help="The panel's cards, as a folder of pictures.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Write a saved machine's weights, wiring or cards."""
    import mark1
    from mark1.files.atomic import check_outputs
    from mark1.files.cards import export_cards

    asked = {"weights": weights, "wiring": wiring, "cards": cards}
    written = {name: str(path) for name, path in asked.items() if path}
    if not written:
        raise InputError("There is nothing to export. Give --weights, --wiring or --cards.")
    check_outputs([weights, wiring], [machine_file])
    machine = mark1.load(machine_file)
    if cards:
        if not machine.cards:
            raise InputError(f"{machine_file} holds no cards: only the panel saves them.")
        export_cards(machine.cards, cards)
    if weights:
        mark1.export_weights(machine, weights)
    if wiring:
        mark1.export_wiring(machine, wiring)
    if as_json:
        print_json(written)
    else:
        say(f"Wrote {' and '.join(written.values())}")


@commands.command()
def settings(
    machine_file: Annotated[
        Path | None, Argument(metavar="[MACHINE]", help="Show a saved machine's values.")
    ] = None,
    preset: o.Preset = None,
    config: o.Config = None,
    seed: o.Seed = None,
    sets: o.Sets = None,
    as_json: o.Json = False,
) -> None:
    """List the settings, and how well history knows each."""
    import mark1

    changes = o.changes_from(preset, config, seed, sets)
    chosen = (
        mark1.load(machine_file).settings.but(**changes) if machine_file else Settings.of(**changes)
    )
    rows = [
        {
            "name": row.name,
            "value": (value := getattr(chosen, row.name)),
            "default": row.default,
            "unit": row.unit,
            "range": row.range,
            # A source vouches for the 1960 value only.
            "grade": row.grade if value == row.default else "not historical",
            "source": row.source if value == row.default else "",
            "about": row.about,
        }
        for row in TABLE.values()
    ]
    if as_json:
        print_json(rows)
        return
    cells = (
        (
            row["name"],
            row["value"] if isinstance(row["value"], str) else str(row["value"]).lower(),
            ", ".join(filter(None, (row["grade"], row["source"]))),
            f"{row['about']} ({' '.join(filter(None, (row['range'], row['unit'])))})",
        )
        for row in rows
    )
    print_table(("setting", "value", "grade", "meaning"), cells, text_columns=4)
    cited = {row["source"] for row in rows}
    print("", *(f"{key}: {title}" for key, title in SOURCES.items() if key in cited), sep="\n")
