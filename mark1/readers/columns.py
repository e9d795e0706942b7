"""Which of a table's columns is the label, which are the pattern, and which only number the rows."""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.errors import InputError
from mark1.patterns import listed
from mark1.readers.opening import Unframed
from mark1.readers.sheet import counts_up
from mark1.readers.tables import Table

_LABEL_NAMES = ("label", "class", "labels", "target")
_INDEX_NAME = re.compile(r"(image|row|sample)?[ _]?id|index|unnamed: 0|row|no\.?|#")


def is_square(count: int) -> bool:
    """Whether so many columns could be the pixels of a picture, 3×3 or larger."""
    return count >= 9 and math.isqrt(count) ** 2 == count


def split_table(table: Table, label_column: str | None, whole: Callable[[int], bool]) -> Unframed:
    """The patterns' numbers and their labels.

    `whole` says whether so many columns are a pattern by themselves, with no label among them.
    """
    names = [name.casefold() for name in table.header]
    columns = [k for k, name in enumerate(names) if name or not _is_empty(table, k)]
    label = _named(table, names, label_column)
    if len(columns) > 2 and columns[0] != label and _is_index(table, columns, whole):
        columns = columns[1:]
    if label is None:
        label = _guessed(table, columns, whole)
    columns = [k for k in columns if k != label]
    if not columns:
        raise InputError(
            f"{table.sheet.path} has labels only. Put each pattern in its label's row."
        )
    unbroken = columns[-1] - columns[0] == len(columns) - 1
    values = table.values[:, slice(columns[0], columns[-1] + 1) if unbroken else columns]
    if not np.isfinite(values).all():
        row, column = divmod(int(np.isfinite(values).argmin()), len(columns))
        raise table.fault(row, columns[column], "number")
    if label is None:
        return Unframed(values, None)
    labels = _texts(table, label)
    if (labels == "").any():
        raise table.fault(int((labels == "").argmax()), label, "label")
    return Unframed(values, labels)


def _texts(table: Table, column: int) -> NDArray[Any]:
    if column in table.texts:
        return table.texts[column]
    cells = (next(table.sheet.rows(line)).cells for line in table.lines)
    return np.array(["".join(row[column : column + 1]) for row in cells], object)


def _is_empty(table: Table, column: int) -> bool:
    return column in table.texts and not table.texts[column].any()


def _named(table: Table, names: list[str], wanted: str | None) -> int | None:
    """The label's column, if the user or the header names it."""
    if wanted is None:
        return next((names.index(name) for name in _LABEL_NAMES if name in names), None)
    wanted = wanted.strip().casefold()
    if wanted and wanted in names:
        return names.index(wanted)
    place = {"first": "1", "last": str(len(names))}.get(wanted, wanted)
    if place.isdecimal() and 1 <= int(place) <= len(names):
        return int(place) - 1
    among = f", or one of {listed(table.header, 4)}" if any(names) else ""
    raise InputError(
        f"{table.sheet.path} has no column {wanted!r}. --label-column takes first, last, a number "
        f"from 1 to {len(names)}{among}."
    )


def _is_index(table: Table, columns: list[int], whole: Callable[[int], bool]) -> bool:
    """Whether the first column names the rows, as pandas, R and Kaggle have it."""
    name, cells = table.header[columns[0]].casefold(), _texts(table, columns[0])
    if not any(table.header) or (name and not _INDEX_NAME.fullmatch(name)):
        return False
    if len(set(cells)) < len(cells):
        return whole(len(columns) - 2)
    named_label = any(name.casefold() in _LABEL_NAMES for name in table.header)
    return bool(name) or named_label or not whole(len(columns) - 1) or counts_up(list(cells))


def _guessed(table: Table, columns: list[int], whole: Callable[[int], bool]) -> int | None:
    """The end column that does not look like the rest."""
    first, last = columns[0], columns[-1]
    worded = [k for k in columns if k in table.texts and np.isnan(table.values[:, k]).mean() > 0.5]
    if worded:
        return worded[-1]
    if whole(len(columns)):
        return None
    if len(columns) < 3:
        return last
    stems = {k: re.sub(r"\d+", "0", table.header[k]) for k in columns}
    if len({stems[k] for k in columns[1:-1]}) == 1:
        odd = [k for k in (first, last) if stems[k] != stems[columns[1]]]
        if len(odd) == 1:
            return odd[0]
    inner = table.values[:: 1 + len(table.values) // 2000, columns[1:-1]]
    pixels = is_square(len(columns) - 1)
    for sign in _PIXEL_SIGNS if pixels else _FEATURE_SIGNS:
        found = [
            end
            for end, beside in ((first, columns[1]), (last, columns[-2]))
            if sign(table.values[:, end], table.values[:, beside], inner)
        ]
        if len(found) == 1:
            return found[0]
    raise InputError(
        f"{table.sheet.path}: it is unclear whether the first or the last of its {len(columns):,} "
        "columns holds the labels. Say which with --label-column first or --label-column last."
    )


Column = NDArray[Any]


def _is_whole(end: Column, beside: Column, inner: Column) -> bool:
    return bool((np.isnan(end) | (end == end.round())).all())


def _is_foreign(end: Column, beside: Column, inner: Column) -> bool:
    """Whether it holds values that no pixel does, such as 7 among 0s and 255s."""
    levels = np.unique(inner)
    if len(levels) <= 4:
        return not np.isin(end, levels).all()
    return bool(np.mean((end < levels[0]) | (end > levels[-1])) > 0.1)


def _is_aloof(end: Column, beside: Column, inner: Column) -> bool:
    """A corner pixel is nearly always the same as the pixel next to it."""
    return bool(np.mean(end != beside) > 0.1)


def _repeats(end: Column, beside: Column, inner: Column) -> bool:
    return 1 < len(np.unique(end)) <= math.sqrt(len(end))


_PIXEL_SIGNS = (_is_whole, _is_foreign, _is_aloof)
_FEATURE_SIGNS = (_is_whole, _repeats)
