"""The drawing pad and the lamps of the S-units."""

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from mark1.limits import CELLS, FULL_LIGHT, SIDE
from mark1.ui.panel.kit import Area, Pen, Point, Widget, sprites, theme
from mark1.ui.panel.kit.theme import Colour, mix
from mark1.ui.panel.kit.widget import Live, latest
from mark1.ui.panel.machine_view.probing import Probed, mark_failed, whole_cells
from mark1.ui.panel.model.bench import Bench
from mark1.ui.panel.model.parts import Part, projection, wires_of
from mark1.ui.panel.words import words

UNLIT: Colour = (31, 35, 38)
_PALE_NEGATIVE = mix(theme.NEGATIVE, theme.NEON, 0.3)


def shades(shares: NDArray[np.floating], low: Colour, high: Colour) -> NDArray[np.uint8]:
    mixed: NDArray[np.floating] = np.add(low, shares[..., None] * np.subtract(high, low))
    return mixed.astype(np.uint8)


def signed_shades(values: NDArray[np.floating]) -> NDArray[np.uint8]:
    """From -1 to 1, on a dark ground."""
    above, below = shades(abs(values), UNLIT, theme.SKY), shades(abs(values), UNLIT, _PALE_NEGATIVE)
    return np.where(values[..., None] > 0, above, below)


def cell_at(grid: Rect, at: Point) -> tuple[int, int]:
    return (at[1] - grid.top) * SIDE // grid.height, (at[0] - grid.left) * SIDE // grid.width


def centre_of(grid: Rect, cell: int) -> tuple[float, float]:
    pitch = grid.width / SIDE
    return grid.left + (cell % SIDE + 0.5) * pitch, grid.top + (cell // SIDE + 0.5) * pitch


class DrawingPad(Widget):
    """Shows the drawing; or the operator's card; or the wiring of a part."""

    def __init__(self, area: Area, bench: Bench) -> None:
        super().__init__(area)
        self.area, self.bench, self.grid = area, bench, whole_cells(area, SIDE, 2)

    def paint(self, pen: Pen) -> None:
        pen.well(self.area.square().rect, theme.BLACK)

    def state(self) -> object:
        bench = self.bench
        if part := self._part:
            return part, bench.revision, bench.lamps.revision
        return self.bench.card_on_show.tobytes(), self._inviting

    def draw(self, pen: Pen) -> None:
        part = self._part
        if part is None:
            self._draw_cells(pen, shades(self.bench.card_on_show / FULL_LIGHT, UNLIT, theme.IVORY))
        elif part.kind == "r_units":
            volts = projection(self.bench.machine, self.bench.lamps.wipers_uv, part.number)
            self._draw_cells(pen, signed_shades(volts / (np.abs(volts).max() or 1)))
        else:
            self._draw_wires(pen, part)
        if self._inviting:
            pen.text(words("sensory.draw_here"), self.grid, 16, theme.FAINT_CHALK, "centre")

    def press(self, at: Point) -> None:
        self.bench.probe.pinned = None
        self.bench.pad.begin_stroke(cell_at(self.grid, at))

    def drag(self, at: Point) -> None:
        self.bench.pad.extend_stroke(cell_at(self.grid, at))

    @property
    def _part(self) -> Part | None:
        part = self.bench.probe.part
        return part if part and part.kind != "cells" and not self.hovered else None

    @property
    def _inviting(self) -> bool:
        return self.bench.pad.blank and not (self.bench.training or self._part)

    def _draw_cells(self, pen: Pen, colours: NDArray[np.uint8]) -> None:
        grid, hair = self.grid, pen.px(0.7)
        pen.cells(colours.reshape(SIDE, SIDE, 3), grid)
        for offset in range(0, grid.width + 1, grid.width // SIDE):
            at = offset - hair // 2
            pygame.draw.rect(
                pen.surface, theme.BLACK, (grid.left + at, grid.top, hair, grid.height)
            )
            pygame.draw.rect(pen.surface, theme.BLACK, (grid.left, grid.top + at, grid.width, hair))

    def _draw_wires(self, pen: Pen, part: Part) -> None:
        """Over the lamps' picture, a + for each excitatory cell and a - for each inhibitory one."""
        board, wires = self.bench.machine.hardware.plugboard, wires_of(self.bench.machine, part)
        signs = np.sign(np.bincount(board.cells[wires], board.signs[wires], CELLS))
        lit = self.bench.lamps.s
        ground = shades(lit, UNLIT, mix(UNLIT, theme.IVORY, 0.3))
        self._draw_cells(
            pen, np.where(signs[:, None], signed_shades(signs * (0.55 + 0.45 * lit)), ground)
        )
        long, thick = round(self.grid.width / SIDE * 0.3), max(pen.px(1.5) // 2, 1)
        for cell in np.flatnonzero(signs).tolist():
            middle = Rect(centre_of(self.grid, cell), (0, 0))
            pen.box(middle.inflate(2 * long, 2 * thick), theme.BLACK)
            if signs[cell] > 0:
                pen.box(middle.inflate(2 * thick, 2 * long), theme.BLACK)


class LampMatrix(Probed):
    """A neon lamp for each S-unit."""

    def __init__(self, area: Area, bench: Bench, marked: Live[int | None] = None) -> None:
        super().__init__(area, bench, words("sensory.lamps_hint"))
        self.area, self.grid, self.marked = area, whole_cells(area, SIDE, 3), marked
        self._diameter = round(self.grid.width / SIDE * 0.72)
        half = self._lamp(0).get_width() / 2
        centres = [centre_of(self.grid, cell) for cell in range(CELLS)]
        self._corners = [(int(x - half), int(y - half)) for x, y in centres]

    def part_at(self, at: Point) -> Part | None:
        row, column = cell_at(self.grid, at)
        return Part("cells", row * SIDE + column) if self.grid.collidepoint(at) else None

    def paint(self, pen: Pen) -> None:
        pen.well(self.area.square().rect)
        pen.surface.blits([(self._lamp(0), corner) for corner in self._corners], False)

    def state(self) -> object:
        return super().state(), latest(self.marked)

    def draw(self, pen: Pen) -> None:
        levels = (self.bench.lamps.s * sprites.LAMP_LEVELS).round().astype(int).tolist()
        lit = zip(levels, self._corners, strict=True)
        pen.surface.blits([(self._lamp(level), corner) for level, corner in lit if level], False)
        pitch = self.grid.width / SIDE
        for cell in np.flatnonzero(self.bench.machine.failed("cells")).tolist():
            mark_failed(pen, centre_of(self.grid, cell), pitch * 0.35)
        part = self.bench.probe.part
        for ringed in (latest(self.marked), part.number if part and part.kind == "cells" else None):
            if ringed is not None:
                pen.ring(centre_of(self.grid, ringed), pitch / pen.u * 0.95, theme.WHITE, 1.3)

    def _lamp(self, level: int) -> pygame.Surface:
        return sprites.lamp(self._diameter, level, bezel=False)
