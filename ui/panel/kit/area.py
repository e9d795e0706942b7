"""Laying out by cutting pieces off a rectangle."""

from __future__ import annotations

from dataclasses import dataclass, replace

from pygame import Rect

from mark1.ui.panel.kit.theme import SMALLEST_WINDOW


@dataclass
class Area:
    """A rectangle in pixels, whose methods take units. A cut shrinks it and returns the piece."""

    x: float
    y: float
    width: float
    height: float
    u: float
    """Pixels to a unit."""

    @classmethod
    def of_window(cls, size: tuple[int, int]) -> Area:
        return cls(0, 0, *size, min(size[0] / SMALLEST_WINDOW[0], size[1] / SMALLEST_WINDOW[1]))

    @property
    def rect(self) -> Rect:
        left, top = round(self.x), round(self.y)
        return Rect(left, top, round(self.x + self.width) - left, round(self.y + self.height) - top)

    @property
    def units(self) -> tuple[float, float]:
        """Its width and height."""
        return self.width / self.u, self.height / self.u

    def cut_top(self, units: float, gap: float = 0) -> Area:
        piece = replace(self, height=units * self.u)
        self.y += (units + gap) * self.u
        self.height -= (units + gap) * self.u
        return piece

    def cut_bottom(self, units: float, gap: float = 0) -> Area:
        piece = replace(self, y=self.y + self.height - units * self.u, height=units * self.u)
        self.height -= (units + gap) * self.u
        return piece

    def cut_left(self, units: float, gap: float = 0) -> Area:
        piece = replace(self, width=units * self.u)
        self.x += (units + gap) * self.u
        self.width -= (units + gap) * self.u
        return piece

    def cut_right(self, units: float, gap: float = 0) -> Area:
        piece = replace(self, x=self.x + self.width - units * self.u, width=units * self.u)
        self.width -= (units + gap) * self.u
        return piece

    def inset(self, across: float, down: float | None = None) -> Area:
        dx, dy = across * self.u, (across if down is None else down) * self.u
        return Area(self.x + dx, self.y + dy, self.width - 2 * dx, self.height - 2 * dy, self.u)

    def centred(self, width: float, height: float) -> Area:
        return self.inset((self.units[0] - width) / 2, (self.units[1] - height) / 2)

    def square(self) -> Area:
        return self.centred(min(self.units), min(self.units))

    def columns(self, *shares: float, gap: float = 0) -> list[Area]:
        """Side by side, with widths in these proportions."""
        rest, each = replace(self), (self.units[0] - gap * (len(shares) - 1)) / sum(shares)
        return [rest.cut_left(share * each, gap) for share in shares]

    def rows(self, *shares: float, gap: float = 0) -> list[Area]:
        rest, each = replace(self), (self.units[1] - gap * (len(shares) - 1)) / sum(shares)
        return [rest.cut_top(share * each, gap) for share in shares]

    def grid(self, across: int, down: int, gap: float = 0) -> list[Area]:
        """Equal pieces, row by row."""
        rows = self.rows(*[1] * down, gap=gap)
        return [piece for row in rows for piece in row.columns(*[1] * across, gap=gap)]
