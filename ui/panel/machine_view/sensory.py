"""The sensory bay: the lamps and the camera's aids, above the pad and its tools."""

from functools import partial

from mark1.ui.panel.kit import Area, Button, Choice, Keys, Label, Toggle, Widget, theme
from mark1.ui.panel.kit.widget import Live
from mark1.ui.panel.machine_view.retina import DrawingPad, LampMatrix
from mark1.ui.panel.model import cards, service
from mark1.ui.panel.model.bench import Bench
from mark1.ui.panel.model.pad import BRUSHES, ERASER
from mark1.ui.panel.words import words

_ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def layout(bench: Bench, area: Area) -> list[Widget]:
    side = min(area.units[1] * 0.62, area.units[0] - 50)
    lower, upper = area.cut_bottom(side, gap=6), area
    caption = upper.cut_top(14, gap=1)
    width = min(upper.units[1], upper.units[0] - 104) if bench.shows("aids") else upper.units[0]
    widgets: list[Widget] = [
        Label(
            caption.cut_left(width, gap=6),
            words("sensory.lamps"),
            theme.SMALL,
            faint=True,
            align="centre",
        ),
        LampMatrix(upper.cut_left(width, gap=6), bench),
    ]
    if bench.shows("aids"):
        widgets += [
            Label(caption, words("aids.title"), theme.SMALL, faint=True),
            *_aids(bench, upper.centred(upper.units[0], width)),
        ]
    pad = DrawingPad(lower.cut_left(side, gap=4), bench)
    return [*widgets, pad, *_tools(bench, lower.inset(0, 2))]


def keys(bench: Bench) -> Keys:
    pad = bench.pad
    classes = range(min(len(bench.machine.classes), 9))
    return {
        **{key: partial(pad.shift, *way) for key, way in _ARROWS.items()},
        **{str(k + 1): partial(cards.file_drawing, bench, k) for k in classes},
        **dict.fromkeys(("c", "delete", "backspace"), pad.clear),
        **dict.fromkeys(("ctrl+y", "ctrl+shift+z"), pad.redo),
        "ctrl+z": pad.undo,
        "i": pad.invert,
        "m": pad.centre,
        "n": pad.add_noise,
        "b": partial(setattr, pad, "brush", pad.brush % len(BRUSHES) + 1),
        "e": partial(setattr, pad, "brush", BRUSHES[0] if pad.brush == ERASER else ERASER),
        "escape": partial(setattr, bench.probe, "pinned", None),
    }


def _aids(bench: Bench, area: Area) -> list[Widget]:
    def is_on(name: str) -> bool:
        return bool(getattr(bench.machine.settings, name))

    return [
        Toggle(
            row,
            words(f"aids.{name}"),
            partial(is_on, name),
            partial(service.switch_aid, bench, name),
            hint=words(f"aids.{name}_hint"),
        )
        for name, row in zip(bench.aids, area.rows(*[1] * len(bench.aids)), strict=True)
    ]


def _tools(bench: Bench, area: Area) -> list[Widget]:
    def tool(place: Area, name: str, label: str = "", can: Live[bool] = True) -> Button:
        return Button(
            place,
            label or words(f"tools.{name}"),
            lambda: getattr(bench.pad, name)(),
            enabled=can,
            size=13 if label else theme.SMALL,
            hint=words(f"tools.{name}_hint"),
        )

    clear = tool(area.cut_bottom(30, gap=8), "clear")
    if not bench.shows("tools"):
        return [clear]
    brushes, history, *rest = area.rows(2.1, 1, 1, 1, 1, gap=5)
    undo, redo = history.columns(1, 1, gap=2)
    return [
        Choice(
            brushes,
            dict(zip((*BRUSHES, ERASER), "•●⬤⌫", strict=True)),
            lambda: bench.pad.brush,
            lambda brush: setattr(bench.pad, "brush", brush),
            across=2,
            hint=words("tools.brush_hint"),
        ),
        tool(undo, "undo", "↶", lambda: bool(bench.pad.undos)),
        tool(redo, "redo", "↷", lambda: bool(bench.pad.redos)),
        *map(tool, rest, ("centre", "invert", "add_noise")),
        clear,
    ]
