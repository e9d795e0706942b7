"""A sweep's figures: a band for one setting, a heat map for two, and learning curves."""

import math
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
from matplotlib import colormaps, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mark1.errors import InputError
from mark1.settings import TABLE
from mark1.sim.lab.grid import named, spelled
from mark1.sim.lab.results import SHARES, Sweep
from mark1.ui.plots.style import BLUE, COLOURS, HEAT, new_figure, paper, percent_ticks, series

MOST_PANELS = 36
MOST_CURVES = 24
_MOST_TICKS = 12
_CAPTIONS = {
    "train_accuracy": "Training cards right",
    "test_accuracy": "Test cards right",
    "train_undecided": "Training cards undecided",
    "learned": "Wirings that learned",
    "activity": "A-units active",
    "at_end_stops": "Wipers at end stops",
    "machine_seconds": "Machine time (s)",
}


@paper()
def plot_sweep(found: Sweep, measure: str | None = None) -> Figure:
    """A histogram with no setting varied, a band for one, a heat map for two, several for more."""
    measure = measure or found.accuracy
    if len(found.varied) > 1:
        return _heat_maps(found, measure)
    figure, [axes] = new_figure()
    if not found.varied:
        _histogram(axes, found, measure)
        return figure
    [name] = found.varied
    (_band if _is_scale(_values(found, name)) else _side_by_side)(axes, found, name, measure)
    _label_measure(axes, measure)
    axes.set_title(_title(found))
    if len(found.seeds) > 1:
        figure.legend(loc="outside lower center", ncols=2)
    return figure


@paper()
def plot_sweep_lines(found: Sweep, measure: str | None = None) -> Figure:
    """For two settings: one along the axis, and a line with its interval for each of the other."""
    measure = measure or found.accuracy
    if len(found.varied) != 2:
        raise InputError("Lines need a sweep of exactly two settings. Use plot_sweep.")
    along, across = sorted(
        found.varied, key=lambda n: (not _is_scale(v := _values(found, n)), -len(v))
    )
    figure, [axes] = new_figure(inches=(5.8, 3.2))
    places, lines = _setting_axis(axes, along, _values(found, along)), _values(found, across)
    mean, _, low, high = found.estimate(measure)
    for k, (value, label) in enumerate(zip(lines, _labels(lines), strict=True)):
        at = sorted(
            (places[getattr(point, along)], i)
            for i, point in enumerate(found.points)
            if getattr(point, across) == value
        )
        x, i = map(list, zip(*at, strict=True))
        look = _look(k, len(lines))
        axes.fill_between(x, low[i], high[i], color=look["color"], alpha=0.2, linewidth=0)
        axes.plot(x, mean[i], label=label, **look)
    _label_measure(axes, measure)
    axes.set_title(_title(found, ", with 95% intervals"))
    _legend_beside(figure, axes, across)
    return figure


@paper()
def plot_curves(found: Sweep) -> Figure:
    """Errors pass by pass, for up to `MOST_CURVES` points taken evenly from the sweep."""
    figure, [axes] = new_figure(inches=(5.8, 3.2))
    count = min(len(found.points), MOST_CURVES)
    labels = [_labels([getattr(point, name) for point in found.points]) for name in found.varied]
    for k, point in enumerate(np.linspace(0, len(found.points) - 1, count).astype(int).tolist()):
        mean, _, low, high = found.curve(point)
        passes, look = np.arange(1, len(mean) + 1), _look(k, count)
        axes.fill_between(passes, low, high, color=look["color"], alpha=0.2, linewidth=0)
        label = ", ".join(column[point] for column in labels)
        axes.plot(passes, mean, label=label, markevery=1 + len(mean) // 12, **look)
    axes.set(xlabel="Pass", ylabel="Exposures in error", ylim=(0, None))
    axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(percent_ticks())
    axes.set_title(_title(found, ", with 95% intervals"))
    if found.varied:
        _legend_beside(figure, axes, ", ".join(found.varied))
    return figure


def _histogram(axes: Axes, found: Sweep, measure: str) -> None:
    values = found.values(measure)[0].astype(float)
    # Accuracies come in steps of one card, and bins that cut across the steps would look ragged.
    step = np.diff(np.unique(values)).min() if np.ptp(values) else 0.01
    width = step * math.ceil((np.ptp(values) / step + 1) / 25)
    edges = np.arange(values.min() - step / 2, values.max() + width, width)
    axes.hist(values, edges.tolist(), color=BLUE, edgecolor="white", linewidth=0.5)
    axes.set(xlabel=_caption(measure), ylabel="Wirings")
    axes.set_title(f"{len(values):,} wirings")
    axes.yaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    if measure in SHARES:
        axes.xaxis.set_major_formatter(percent_ticks())


def _band(axes: Axes, found: Sweep, name: str, measure: str) -> None:
    _setting_axis(axes, name, _values(found, name))
    x = np.array([getattr(point, name) for point in found.points])
    order = x.argsort()
    mean, _, low, high = (part[order] for part in found.estimate(measure))
    shade: dict[str, Any] = {"color": BLUE, "linewidth": 0}
    axes.plot(x[order], mean, label="mean, and its 95% interval", **series(0))
    axes.fill_between(x[order], low, high, alpha=0.35, **shade)
    if measure != "learned":
        least, most = np.quantile(found.values(measure)[order], [0.025, 0.975], axis=1)
        axes.fill_between(x[order], least, most, alpha=0.13, label="95% of wirings", **shade)


def _side_by_side(axes: Axes, found: Sweep, name: str, measure: str) -> None:
    places = _setting_axis(axes, name, _values(found, name))
    x = np.array([places[getattr(point, name)] for point in found.points])
    mean, _, low, high = found.estimate(measure)
    bars = np.nan_to_num([mean - low, high - mean])
    axes.errorbar(x, mean, bars, fmt="o", color="black", label="mean, and its 95% interval")
    if measure != "learned":
        some = found.values(measure)[:, :200]
        spread = x[:, None] + np.linspace(-0.25, 0.25, some.shape[1] + 2)[1:-1]
        axes.scatter(spread, some, 7, BLUE, alpha=0.4, linewidths=0, label="single wirings")


def _heat_maps(found: Sweep, measure: str) -> Figure:
    across, up, *rest = found.varied
    xs, ys = _values(found, across), _values(found, up)
    panels = list(dict.fromkeys(tuple(getattr(p, name) for name in rest) for p in found.points))
    if len(panels) > MOST_PANELS:
        raise InputError(
            f"That would be {len(panels):,} heat maps, and a figure holds {MOST_PANELS}. Put the "
            "two settings with most values first, or draw your own from summary.csv."
        )
    means = np.full((len(panels), len(ys), len(xs)), np.nan)
    for p, mean in zip(found.points, found.estimate(measure).mean, strict=True):
        at = panels.index(tuple(getattr(p, name) for name in rest))
        means[at, ys.index(getattr(p, up)), xs.index(getattr(p, across))] = mean
    least, most = np.nanmin(means), np.nanmax(means)
    if least == most:
        least, most = 0, most or 1
    columns = len(panels) if len(panels) <= 3 else math.ceil(math.sqrt(len(panels)))
    figure, every = new_figure(math.ceil(len(panels) / columns), columns)
    for axes in every[len(panels) :]:
        axes.remove()
    for axes, panel, table in zip(every, panels, means, strict=False):
        image = axes.imshow(table, origin="lower", aspect="auto")
        image.set_clim(least, most)
        _name_ticks(axes.xaxis, xs, range(len(xs)))
        _name_ticks(axes.yaxis, ys, range(len(ys)))
        axes.set(xlabel=_with_unit(across), ylabel=_with_unit(up))
        axes.set_title(named(dict(zip(rest, panel, strict=True))) or _title(found))
        axes.grid(False)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        for (y, x), mean in np.ndenumerate(table if len(xs) <= 8 and len(ys) <= 12 else []):
            if not np.isnan(mean):
                ink = "black" if mean > least + 0.55 * (most - least) else "white"
                text = _number(mean, measure)
                axes.text(x, y, text, color=ink, ha="center", va="center", size=7)
    scale = percent_ticks() if measure in SHARES else None
    bar = figure.colorbar(image, ax=every[: len(panels)], label=_caption(measure), format=scale)
    bar.ax.spines[:].set_visible(False)
    if rest:
        figure.suptitle(_title(found))
    return figure


def _values(found: Sweep, name: str) -> list[Any]:
    """Numbers in rising order, and anything else in the order given."""
    values = list(dict.fromkeys(getattr(point, name) for point in found.points))
    return sorted(values) if _is_scale(values) else values


def _is_scale(values: Sequence[object]) -> bool:
    return len(values) > 1 and all(type(value) in (int, float) for value in values)


def _setting_axis(axes: Axes, name: str, values: Sequence[Any]) -> dict[Any, float]:
    """Lay a setting along the bottom, in logs if that spaces it better. Give each value's place."""
    axes.set_xlabel(_with_unit(name))
    if not _is_scale(values):
        _name_ticks(axes.xaxis, values, range(len(values)))
        axes.set_xlim(-0.6, len(values) - 0.4)
        return {value: k for k, value in enumerate(values)}
    gaps = _gaps(values)
    if values[0] > 0 and (ratios := _gaps(np.log(values))).min() > 1.5 * gaps.min():
        axes.set_xscale("log")
        axes.minorticks_off()
        gaps = ratios
    if gaps.min() > 1 / _MOST_TICKS:
        _name_ticks(axes.xaxis, values, values)
    return {value: value for value in values}


def _gaps(places: Any) -> Any:
    return np.diff(places) / np.ptp(places)


def _name_ticks(axis: Any, values: Sequence[object], places: Sequence[Any]) -> None:
    step = math.ceil(len(values) / _MOST_TICKS)
    labels = _labels(values)[::step]
    axis.set_ticks(places[::step], labels)
    if axis.axis_name == "x" and len(labels) * (1 + max(map(len, labels))) > 58:
        axis.set_ticklabels(labels, rotation=30, ha="right", rotation_mode="anchor")


def _labels(values: Sequence[object]) -> list[str]:
    """A wiring file goes by its name, unless only its folder tells it from another."""
    whole = list(map(spelled, values))
    short = [PurePath(label).name for label in whole]
    labels = short if len(set(short)) == len(set(whole)) else whole
    return [label if len(label) <= 28 else f"{label[:13]}…{label[-14:]}" for label in labels]


def _look(k: int, count: int) -> dict[str, Any]:
    if count <= len(COLOURS):
        return series(k)
    return series(k) | {"color": colormaps[HEAT](0.9 * k / (count - 1))}


def _legend_beside(figure: Figure, axes: Axes, title: str) -> None:
    lines = axes.lines[:: math.ceil(len(axes.lines) / MOST_CURVES)]
    labels = [str(line.get_label()) for line in lines]
    columns = 1 + len(lines) // 14
    figure.set_figwidth(4.8 + columns * (0.5 + 0.07 * max(map(len, [title, *labels]))))
    figure.legend(lines, labels, loc="outside right center", title=title, ncols=columns)


def _label_measure(axes: Axes, measure: str) -> None:
    axes.set_ylabel(_caption(measure))
    if measure in SHARES:
        low, high = axes.get_ylim()
        axes.set_yticks([y for y in axes.get_yticks() if max(low, 0) <= y <= min(high, 1 + 1e-9)])
        axes.yaxis.set_major_formatter(percent_ticks())


def _caption(measure: str) -> str:
    return _CAPTIONS.get(measure, measure.capitalize())


def _number(value: float, measure: str) -> str:
    return f"{value:.1%}" if measure in SHARES else f"{value:,.{0 if value >= 100 else 1}f}"


def _with_unit(name: str) -> str:
    return f"{name} ({TABLE[name].unit})" if TABLE[name].unit else name


def _title(found: Sweep, more: str = "") -> str:
    count = len(found.seeds)
    return f"Mean of {count:,} wirings{more}" if count > 1 else "One wiring"
