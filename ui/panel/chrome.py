"""What every tab has above it: the white header, with the machine's name and the tabs."""

from collections.abc import Callable

from pygame import Rect

from mark1.ui.panel.kit import Area, Pen, Point, Widget, theme
from mark1.ui.panel.kit.theme import mix
from mark1.ui.panel.words import words

HEADER_UNITS, STATUS_UNITS = 40, 24


class Header(Widget):
    """`inner` is what the name leaves free. If enough of it stays so, the maker is named there."""

    scenery = True

    def __init__(self, area: Area) -> None:
        super().__init__(area)
        self.inner = area.inset(12, 0)
        self.inner.cut_bottom(2)
        self._name = self.inner.cut_left(312, gap=6).rect

    def paint(self, pen: Pen) -> None:
        pen = Pen(pen.surface, pen.u)
        pen.box(self.rect, theme.HEADER)
        pen.tint(self.rect, theme.SLATE, 0, 0.07)
        pen.box(Rect(0, self.rect.bottom - pen.px(2), self.rect.width, pen.px(2)), theme.STEEL)
        pen.text(words("header.title"), self._name, 19, bold=True, spacing=4.4)
        lines, room = words("header.maker").split("\n"), self.inner.inset(8, 6)
        if max(pen.width_of(line, 8.5) for line in lines) <= room.width:
            pen.box(Rect(self.inner.rect.left, room.y, pen.px(0.8), room.height), theme.STEEL)
            for line, row in zip(lines, room.rows(*[1] * len(lines)), strict=True):
                pen.text(line, row.rect, 8.5, pen.faint)


class Tab(Widget):
    """A name with a lamp, which is lit while its view is on show."""

    def __init__(self, area: Area, name: str, on: bool, choose: Callable[[], object]) -> None:
        super().__init__(area, words(f"{name}.about"))
        self.label, self.on, self.choose = words(f"{name}.tab"), on, choose

    def state(self) -> bool:
        return self.hovered

    def draw(self, pen: Pen) -> None:
        rect = self.rect
        if self.on or self.hovered:
            pen.box(
                rect.inflate(0, -pen.px(10)),
                mix(theme.HEADER, theme.SLATE, 0.06 + 0.07 * self.on),
                4,
            )
        pen.lamp((rect.left + pen.px(13), rect.centery), 5, self.on)
        room = Rect(rect.left + pen.px(23), rect.top, rect.width - pen.px(25), rect.height)
        pen.text(self.label, room, 11, pen.ink if self.on else pen.faint, bold=self.on)

    def press(self, at: Point) -> None:
        self.choose()


class StatusLine(Widget):
    def __init__(self, area: Area, get: Callable[[], str]) -> None:
        super().__init__(area)
        self.get, self._line = get, area.inset(14, 0).rect

    def paint(self, pen: Pen) -> None:
        pen.box(self.rect, theme.GLASS)

    def state(self) -> str:
        return self.get()

    def draw(self, pen: Pen) -> None:
        pen.text(self.get(), self._line, 12, mix(theme.NEON, theme.WHITE, 0.55))
