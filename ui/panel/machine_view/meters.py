"""The last bay: meters, the machine's clock, and the controls that start afresh or keep it."""

from functools import partial

from mark1.ui.panel.kit import Area, Button, Pen, Widget, theme
from mark1.ui.panel.kit.widget import Live, latest
from mark1.ui.panel.machine_view.dials import full_scale_volts
from mark1.ui.panel.machine_view.needles import Meter
from mark1.ui.panel.model import files, service
from mark1.ui.panel.model.bench import Bench
from mark1.ui.panel.words import words


def layout(bench: Bench, area: Area) -> list[Widget]:
    widgets: list[Widget] = []
    for name, control, action in (
        ("export", "files", files.ask_to_export),
        ("save", "files", files.ask_to_save),
        ("open", "files", files.ask_to_open),
        ("rewire", "rewire", service.rewire),
        ("zero", "zero", service.zero_weights),
    ):
        if bench.shows(control):
            place = area.cut_bottom(22, gap=9 if name in ("open", "zero") else 3)
            label, hint = words(f"meters.{name}"), words(f"meters.{name}_hint")
            widgets.append(Button(place, label, partial(action, bench), size=10, hint=hint))
    height = min((area.units[1] - 80) / 2, area.units[0] * 0.62 + 16)
    area.cut_top(2)
    return [
        *widgets,
        Meter(
            area.cut_top(height, gap=3),
            words("meters.active"),
            lambda: float(bench.lamps.a.mean()),
            lambda: ("0", "50", "100"),
            words("meters.active_hint"),
        ),
        Meter(
            area.cut_top(height, gap=3),
            words("meters.volts"),
            lambda: bench.lamps.largest_volts / full_scale_volts(bench),
            lambda: [f"{share * full_scale_volts(bench):g}" for share in (0, 0.5, 1)],
            words("meters.volts_hint"),
        ),
        Counter(area.cut_top(35, gap=2), "clock", lambda: _clock(bench.runner.own.now_ms)),
        Counter(area.cut_top(35), "exposures", lambda: f"{bench.machine.position.exposures:07}"),
    ]


def _clock(ms: int) -> str:
    minutes, tenths = divmod(ms // 100, 600)
    return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"


class Counter(Widget):
    """Figures on drums. Past its last drum it rolls over, as such counters do."""

    def __init__(self, area: Area, name: str, figures: Live[str]) -> None:
        super().__init__(area, words(f"meters.{name}_hint"))
        self.label, self.figures = words(f"meters.{name}"), figures
        self._caption, self._window = area.cut_bottom(15).rect, area.rect
        self._drums = [
            drum.rect for drum in area.inset(3, 2.5).grid(len(latest(figures)[-9:]), 1, gap=1)
        ]

    def paint(self, pen: Pen) -> None:
        pen.well(self._window, theme.BLACK)
        for drum in self._drums:
            pen.tint(drum, theme.WHITE, 0.22, 0.06)
        pen.text(self.label, self._caption, theme.SMALL, align="centre")

    def state(self) -> str:
        return latest(self.figures)

    def draw(self, pen: Pen) -> None:
        for figure, drum in zip(reversed(self.state()), reversed(self._drums), strict=False):
            pen.text(figure, drum, 11, theme.CHALK, "centre")
