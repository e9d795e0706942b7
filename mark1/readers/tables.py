"""Tables with a row for each pattern.

Polars reads the body. The few rows that it cannot read are looked at one by one, to mend them or to
say what is wrong with them.
"""

import io
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from statistics import median_high
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.errors import InputError
from mark1.readers.opening import check_size
from mark1.readers.sheet import Row, Sheet, count_numbers, counts_up, number

_HEAD_ROWS = 40
_BLOCK_BYTES = 1 << 25
_WIDE = 64  # from here on the columns are pixels, for which single precision is plenty


@dataclass(frozen=True)
class Table:
    """The cells of a table. `values` has NaN where a cell is empty or not a number."""

    sheet: Sheet
    header: list[str]
    """The columns' names, or empty strings."""
    lines: NDArray[np.intp]
    values: NDArray[np.floating[Any]]
    texts: dict[int, NDArray[np.object_]]
    """The cells as text, for the columns that may hold labels."""

    def fault(self, row: int, column: int, wanted: str) -> InputError:
        """The error for a cell that should hold a `wanted`."""
        line = int(self.lines[row])
        cells, width = next(self.sheet.rows(line)).cells, self.values.shape[1]
        name = f"column {column + 1}" + (
            f" ({self.header[column]!r})" if self.header[column] else ""
        )
        if len(cells) < width:
            return _ragged(self.sheet, Row(line, cells), width)
        if not cells[column]:
            return self.sheet.fault(line, f"{name} is empty. Put a {wanted} there.")
        return self.sheet.fault(
            line, f"{cells[column][:40]!r} in {name} is not a {wanted}. Replace it."
        )


def read_table(sheet: Sheet) -> Table:
    """Everything under the header, less empty rows, notes, repeated headers and a row of totals."""
    header, sample = _head(sheet)
    width = Counter(len(row.cells) for row in sample).most_common(1)[0][0]
    if len(header) == width - 1 and len(sample[0].cells) == width:
        names = ["", *header] if not counts_up(header) or _indexed(sample) else [*header, ""]
    elif header and len(header) < width:
        raise _ragged(sheet, next(row for row in sample if len(row.cells) == width), len(header))
    else:
        names = header or [""] * width
    width = len(names)
    lines = np.array([k for k in range(sample[0].line, len(sheet.lines)) if sheet.lines[k]])
    check_size(sheet.path, (len(lines), width), 1)
    worded = {
        k for row in sample for k, cell in enumerate(row.cells[:width]) if number(cell) is None
    }
    margin = min(next(k for k, cell in enumerate(row.cells) if cell) for row in sample)
    as_text = {
        k for k in (margin, margin + 1, width - 1, *sorted(worded)[:_HEAD_ROWS]) if k < width
    }
    values, texts, doubtful = _body(sheet, lines, width, sorted(as_text), sample)

    kept = np.ones(len(lines), np.bool_)
    for k in np.flatnonzero(doubtful):
        row = next(sheet.rows(lines[k], lines[k] + 1), None)
        if row is None or row.cells == header or _is_note(row, texts):
            kept[k] = False
        elif len(row.cells) > width or len(row.cells) < width - 1:
            raise _ragged(sheet, row, width)
        else:
            cells = row.cells + [""] * (width - len(row.cells))
            values[k] = [np.nan if (value := number(cell)) is None else value for cell in cells]
            for column, text in texts.items():
                text[k] = cells[column]
    if not kept.all():
        lines, values, texts = lines[kept], values[kept], {k: t[kept] for k, t in texts.items()}
    end = -1 if _ends_in_totals(values, texts) else None
    return Table(sheet, names, lines[:end], values[:end], {k: t[:end] for k, t in texts.items()})


def _indexed(sample: list[Row]) -> bool:
    return counts_up([row.cells[0] for row in sample])


def _head(sheet: Sheet) -> tuple[list[str], list[Row]]:
    """The header's cells, if there is one, and the first rows of patterns."""
    rows = list(islice(sheet.rows(), _HEAD_ROWS))
    numbers = [count_numbers(row.cells) for row in rows]
    usual = median_high([count for count in numbers if count] or [0])
    header: list[str] = []
    for k, row in enumerate(rows):
        filled = [cell for cell in row.cells if cell]
        numerals = [cell for cell in filled if number(cell) is not None]
        # pandas names columns 0, 1, 2. So few numbers in a row could also be measurements.
        numbered = not header and len(numerals) > 3 and counts_up(numerals)
        numbered &= len(numerals) > 8 or numerals[0:1] == ["0"]
        if numbered or (len(filled) >= max(2, usual) and numbers[k] < min(usual, len(filled)) / 2):
            header = row.cells
        elif numbers[k] >= max(1, min(usual / 2, 4)) or (header and numbers[k]):
            return header, [r for r, count in zip(rows[k:], numbers[k:], strict=True) if count]
    raise InputError(
        f"{sheet.path} has no rows of numbers. Give a table with a row for each pattern, or one "
        "pattern as lines of # and dots."
    )


def _body(
    sheet: Sheet, lines: NDArray[np.intp], width: int, as_text: list[int], sample: list[Row]
) -> tuple[NDArray[np.floating[Any]], dict[int, NDArray[np.object_]], NDArray[np.bool_]]:
    """The numbers, the text columns, and the rows that need a closer look."""
    import polars as pl

    real = pl.Float32 if width >= _WIDE else pl.Float64
    # One column more than there should be catches rows that are too long.
    schema = {str(k): pl.String if k in (*as_text, width) else real for k in range(width + 1)}
    values = np.empty((len(lines), width), np.float32 if width >= _WIDE else np.float64)
    texts = {k: np.empty(len(lines), object) for k in as_text}
    doubtful = np.zeros(len(lines), np.bool_)
    numeric = np.ones(width, np.bool_)
    numeric[as_text] = False
    ends = {str(k): pl.col(str(k)).fill_null("").str.strip_chars() for k in (*as_text, width)}
    step = max(1, _BLOCK_BYTES // max(len(sheet.lines[sample[0].line]), 2 * width))
    for start in range(0, len(lines), step):
        block = slice(start, start + step)
        chosen = [sheet.lines[k] for k in lines[block].tolist()]
        if odd := [k for k, line in enumerate(chosen) if b'"' in line and line.count(b'"') % 2]:
            raise sheet.fault(
                lines[block][odd[0]],
                "a quotation mark is not closed on its line. Close or remove it.",
            )
        separator = sheet.separator.encode()
        text = b"\n".join([separator.join(name.encode() for name in schema), *chosen, b""])
        if separator != b" " and separator + b" " in chosen[0]:
            text = text.replace(separator + b" ", separator)
        try:
            frame = pl.read_csv(
                io.BytesIO(text),
                separator=sheet.separator,
                schema=schema,
                decimal_comma=separator != b"," and b"," in text,
                ignore_errors=True,
                truncate_ragged_lines=True,
            ).with_columns(**ends)
        except pl.exceptions.PolarsError as error:
            raise InputError(
                f"{sheet.path} has a quotation mark in the middle of a cell. Save it again from a "
                "spreadsheet, as CSV."
            ) from error
        for k in as_text:
            texts[k][block] = frame[str(k)].to_numpy()
        numbers = frame.drop(str(width)).with_columns(
            pl.col(str(k)).str.replace(",", ".", literal=True).cast(real, strict=False)
            for k in as_text
        )
        values[block] = numbers.to_numpy()
        unread = ~np.isfinite(values[block])
        doubtful[block] = (unread & numeric).any(axis=1) | unread.all(axis=1)
        doubtful[block] |= (frame[str(width)] != "").to_numpy()
    return values, texts, doubtful


def _is_note(row: Row, texts: dict[int, NDArray[np.object_]]) -> bool:
    """Whether a row is a remark, and not a pattern that was cut short after its label."""
    if row.cells[0].startswith("#") and count_numbers(row.cells) <= len(row.cells) // 4:
        return True
    labels = texts[min(texts)][:1000]
    return (
        not count_numbers(row.cells)
        and sum(map(bool, row.cells)) <= 2
        and (labels == row.cells[0]).sum() <= 1
    )


def _ends_in_totals(
    values: NDArray[np.floating[Any]], texts: dict[int, NDArray[np.object_]]
) -> bool:
    if len(values) < 3 or not any(
        text[-1].lower().startswith(("total", "sum")) for text in texts.values()
    ):
        return False
    summed = np.isfinite(values[-1])
    return bool(
        np.allclose(
            np.nansum(values[:-1], axis=0, dtype=float)[summed], values[-1, summed], rtol=1e-3
        )
    )


def _ragged(sheet: Sheet, row: Row, width: int) -> InputError:
    return sheet.fault(
        row.line,
        f"this row has {len(row.cells):,} cells where {width:,} are expected. Fill in what is "
        "missing, or remove what is extra.",
    )
