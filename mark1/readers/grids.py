"""One pattern typed by hand: as lines of `#` and `.`, or as a grid in a spreadsheet."""

import math
import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from mark1.limits import SIDE
from mark1.readers.sheet import Row, Sheet, counts_up, number

_LIT, _DARK = "#Xx*@█■", ".·_-"
_DRAWN = re.compile(f"[{re.escape(_LIT + _DARK)} ]+|[01]{{5,}} *")
_MAX_LINES = 500


def typed_grid(sheet: Sheet) -> NDArray[np.bool_ | np.float64] | None:
    """The one pattern that a sheet holds, or None if it is a table of many.

    Marks give true and false, which say what is lit. Numbers may be of either polarity.
    """
    if len(sheet.lines) > _MAX_LINES:
        return None
    rows = _drawn_rows(sheet) or _spreadsheet_rows(sheet)
    if not rows:
        return None
    height, width = rows[-1].line - rows[0].line + 1, max(len(row.cells) for row in rows)
    # Where only the lit cells are filled in, dark rows and the dark ends of rows go unsaved.
    sparse = not any(_value(cell) == 0 for row in rows for cell in row.cells if cell)
    sparse &= len({cell.lower() for row in rows for cell in row.cells} - {""}) <= 2
    if sparse:
        top = rows[0].line if rows[-1].line < SIDE else max(0, SIDE - height)
        places = [top + row.line - rows[0].line for row in rows]
        grid = np.zeros((max(SIDE, height), max(SIDE, width)))
    else:
        places, grid = list(range(len(rows))), np.zeros((len(rows), width))
        usual = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
        if odd := next((row for row in rows if len(row.cells) != usual), None):
            raise sheet.fault(
                odd.line,
                f"this row has {len(odd.cells)} cells and the others have {usual}. "
                "Make the rows equally long.",
            )
    for place, row in zip(places, rows, strict=True):
        for column, cell in enumerate(row.cells):
            if (value := _value(cell)) is None:
                raise sheet.fault(
                    row.line,
                    f"{cell!r} in column {column + 1} is not a number, # or a dot. Replace it.",
                )
            grid[place, column] = value
    numbers = all(number(cell) is not None for row in rows for cell in row.cells)
    return grid if grid.max() > 1 or (numbers and not sparse) else grid >= 0.5


def _value(cell: str) -> float | None:
    if len(cell) <= 1 and cell in _DARK + _LIT:
        return float(cell not in _DARK)
    return number(cell)


def _drawn_rows(sheet: Sheet) -> list[Row]:
    """Lines with a character for each cell, perhaps spaced out, less any title or note."""
    lines = {k: text for k, line in enumerate(sheet.lines) if (text := line.decode().rstrip())}
    drawn = [k for k, text in lines.items() if _DRAWN.fullmatch(text)]
    if len(drawn) <= len(lines) / 2:
        return []
    texts = {k: text for k, text in lines.items() if drawn[0] <= k <= drawn[-1]}
    if any(mark in text for text in texts.values() for mark in _DARK + "0"):
        texts = {k: "".join(text.split()) for k, text in texts.items()}
    return [Row(k, [mark.strip() for mark in text]) for k, text in texts.items()]


def _spreadsheet_rows(sheet: Sheet) -> list[Row]:
    """The cells of a grid, less any title, note and numbering. None, if it is not a grid."""
    rows = list(sheet.rows())

    def of_values(row: Row) -> bool:
        values = [_value(cell) for cell in row.cells if cell]
        return values.count(None) < len(values) / 2

    body = [k for k, row in enumerate(rows) if of_values(row)]
    if not body:
        return []
    rows = rows[body[0] : body[-1] + 1]
    if len(names := [cell for cell in rows[0].cells if cell]) >= SIDE and counts_up(names):
        rows = rows[1:]
    if len(rows) >= SIDE and counts_up([row.cells[0] for row in rows]):
        if max(len(row.cells) for row in rows) == len(rows) + 1:
            rows = [Row(row.line, row.cells[1:]) for row in rows]
    if not rows:
        return []
    widths = Counter(len(row.cells) for row in rows)
    if (
        max(widths) <= SIDE
        and len({cell.lower() for row in rows for cell in row.cells} - {""}) == 1
    ):
        return rows if rows[-1].line - rows[0].line < SIDE else []
    while len(widths) and all(row.cells[:1] == [""] for row in rows):  # typed from column B
        rows = [Row(row.line, row.cells[1:]) for row in rows]
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    could_be_pixels = width > 8 and width - math.isqrt(width) ** 2 <= 1
    return rows if width == len(rows) > 8 and not could_be_pixels else []
