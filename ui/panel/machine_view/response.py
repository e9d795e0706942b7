"""The response bay: eight rows of lamps, meter and force switch, and the answer."""

import math

from pygame import Rect

from mark1.ui.panel.kit import Area, Label, Pen, Point, Widget, sprites, theme
from mark1.ui.panel.kit.theme import mix
from mark1.ui.panel.machine_view.needles import Movement
from mark1.ui.panel.machine_view.paging import Pager
from mark1.ui.panel.machine_view.probing import Probed
from mark1.ui.panel.model import service
from mark1.ui.panel.model.bench import Bench
from mark1.ui.panel.model.parts import Part
from mark1.ui.panel.words import words

ROWS = 8
_COLUMNS = (25, 18, 18, 50, 41)  # name, 0 lamp, 1 lamp, meter, force switch
_HALF_SCALE_VOLTS = 10


def layout(bench: Bench, area: Area, pager: Pager) -> list[Widget]:
    widgets: list[Widget] = [Answer(area.cut_bottom(86, gap=6), bench)]
    units = pager.fit(bench.machine.spec.r_units, ROWS)
    if pager.pages > 1:
        widgets += pager.layout(area.cut_bottom(20, gap=3))
    headings = "0", "1", words("response.sum"), words("response.force") * bench.shows("force")
    for place, heading in zip(
        area.cut_top(14, gap=1).columns(*_COLUMNS)[1:], headings, strict=True
    ):
        widgets.append(Label(place, heading, theme.SMALL, align="centre", faint=True))
    for r_unit, row in enumerate(area.rows(*[1] * ROWS), units.start):
        unit, switch = row.columns(sum(_COLUMNS[:-1]), _COLUMNS[-1])
        widgets.append(Row(unit, bench, r_unit))
        if bench.shows("force"):
            widgets.append(ForceSwitch(switch, bench, r_unit))
    return widgets


class Row(Probed):
    """One R-unit, which stays dark if the machine's classes do not need it."""

    def __init__(self, area: Area, bench: Bench, r_unit: int) -> None:
        self.r_unit, self.used = r_unit, r_unit < bench.machine.spec.r_units
        super().__init__(
            area, bench, words("response.hint" if self.used else "response.spare_hint")
        )
        name, zero, one, meter = area.columns(*_COLUMNS[:-1])
        self._name, self._lamps = name.rect, (zero.rect.center, one.rect.center)
        case = meter.centred(meter.units[0] - 4, min(meter.units[1] - 5, 32))
        self._case, self.movement = (
            case.rect,
            Movement(case.inset(2).rect, 4 * self.u, 36, span=0.8),
        )

    def part_at(self, at: Point) -> Part | None:
        return Part("r_units", self.r_unit) if self.used else None

    def paint(self, pen: Pen) -> None:
        pen.box(self._case, theme.GLASS, 3.5)
        self.movement.paint(pen, 8, 4, 5)
        if not self.used:
            pen.tint(self.movement.face, theme.SLATE, 0.3)

    def state(self) -> tuple[float, float, float, bool]:
        lamps, r = self.bench.lamps, self.r_unit
        if not self.used:
            return 0, 0, 0.5, False
        volts = float(lamps.sums_volts[r])
        reading = 0.5 + 0.5 * volts / (abs(volts) + _HALF_SCALE_VOLTS)
        probed = self.bench.probe.part == Part("r_units", r)
        return (
            round(float(lamps.zeros[r]), 1),
            round(float(lamps.ones[r]), 1),
            round(reading, 2),
            probed,
        )

    def draw(self, pen: Pen) -> None:
        *glows, reading, probed = self.state()
        if probed:
            pen.box(self._name.inflate(0, pen.px(18) - self._name.height), theme.INK, 3)
        ink = theme.CHALK if probed else pen.ink if self.used else mix(pen.faint, theme.ENAMEL, 0.3)
        name = words("response.unit", unit=self.r_unit)
        pen.text(name, self._name, theme.SMALL, ink, "centre", bold=self.used and self.r_unit < 10)
        for glow, centre in sorted(zip(glows, self._lamps, strict=True)):
            pen.lamp(centre, 7, glow)
        self.movement.draw_needle(pen, reading, 1)


class ForceSwitch(Widget):
    """A lever, sprung to the middle, that runs the motors towards 0 or 1 while it is held."""

    def __init__(self, area: Area, bench: Bench, r_unit: int) -> None:
        self.bench, self.r_unit, self.used = bench, r_unit, r_unit < bench.machine.spec.r_units
        super().__init__(area, words("response.force_hint" if self.used else "response.spare_hint"))

    def state(self) -> int:
        return int(self.bench.lamps.showing.directions[self.r_unit]) if self.used else 0

    def draw(self, pen: Pen) -> None:
        angle = self.state() * math.pi / 2 or None
        pen.stamp(sprites.lever(pen.px(28), angle), self.rect.center)
        for arrow, side in (("◂", -1), ("▸", 1)):
            if self.used and side != self.state():
                place = Rect(0, self.rect.top - pen.px(1), pen.px(9), self.rect.height)
                place.centerx = self.rect.centerx + side * pen.px(14)
                pen.text(arrow, place, 9, pen.faint, "centre")

    def press(self, at: Point) -> None:
        if self.used:
            service.force(self.bench, self.r_unit, 1 if at[0] >= self.rect.centerx else -1)

    def release(self, at: Point | None) -> None:
        if not self.bench.runner.employed:
            self.bench.stop()


class Answer(Widget):
    def __init__(self, area: Area, bench: Bench) -> None:
        super().__init__(area, words("response.answer_hint"))
        self.bench = bench
        self._title, self._window = area.cut_top(16, gap=1).rect, area.rect
        inside = area.inset(7, 5)
        self._middle, self._foot, self._upper = inside.rect, inside.cut_bottom(14).rect, inside.rect

    def paint(self, pen: Pen) -> None:
        pen.engrave(words("response.answer"), self._title)
        inside = pen.well(self._window, radius=5)
        pen.tint(Rect(inside.topleft, (inside.width, inside.height // 2)), theme.WHITE, 0.07, 0.01)

    def state(self) -> tuple[str | None, str]:
        """The class, if any; and the operator's remark, or what stands in for a class."""
        showing, classes = self.bench.lamps.showing, self.bench.machine.classes
        if showing.wanted is not None:
            mark = "✓" if showing.answer == classes[showing.wanted] else "✗"
            return showing.answer, f"{mark} {words('response.card', name=classes[showing.wanted])}"
        return showing.answer, "" if showing.card.any() else words("response.no_card")

    def draw(self, pen: Pen) -> None:
        answer, remark = self.state()
        if remark == words("response.no_card"):
            pen.text(remark, self._middle, 13, theme.FAINT_CHALK, "centre")
            return
        place = self._upper if remark else self._middle
        if answer is None:
            pen.text(words("response.not_sure"), place, 18, theme.CHALK, "centre")
        else:
            pen.neon(answer, place, min(place.height / pen.u * 0.85, 48 if len(answer) < 3 else 28))
        pen.text(remark, self._foot, theme.SMALL, theme.CHALK, "centre")
