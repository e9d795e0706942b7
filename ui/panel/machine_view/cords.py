"""A picture of patch cords in which each can take a new colour every frame.

The cords are drawn once, smoothly, as slots cut in a stencil. Beneath it lies a picture that holds
each cord's number, and colouring them is a change of its palette.
"""

from collections.abc import Sequence

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from mark1.ui.panel.kit.pen import normals
from mark1.ui.panel.kit.theme import Colour

Path = NDArray[np.float64]

_ALONG = np.linspace(0, 1, 25)[:, None]


def hanging(start: Sequence[float], end: Sequence[float], slack_px: float) -> Path:
    """A cord that leaves both its plugs downward, and sags below the lower one."""
    a, d = np.array(start, float), np.array(end, float)
    low, inward = max(a[1], d[1]) + slack_px, (d[0] - a[0]) * 0.14
    b, c = np.array([a[0] + inward, low]), np.array([d[0] - inward, low])
    t, s = _ALONG, 1 - _ALONG
    path: Path = s**3 * a + 3 * s * s * t * b + 3 * s * t * t * c + t**3 * d
    return path


class Cords:
    """Up to 255 of them, each over those before it, on a copy of `board`."""

    def __init__(self, board: Surface, paths: list[Path], width_px: float) -> None:
        self._numbers = Surface(board.get_size(), 0, 8)
        fine = 3 if width_px < 4 else 2
        stencil = pygame.transform.scale_by(board, fine)
        self._stencil = Surface(stencil.get_size(), pygame.SRCALPHA)
        self._stencil.blit(stencil, (0, 0))
        for number, path in enumerate(paths, 1):
            sideways = normals(np.gradient(path, axis=0)) * width_px / 2
            for colour, left, right in (
                ((12, 13, 14, 255), -1.3, 1.3),
                ((0, 0, 0, 70), -0.8, 0.8),
                ((0, 0, 0, 0), -0.8, 0.25),
            ):
                pygame.draw.polygon(self._stencil, colour, _band(path, sideways, left, right, fine))
            pygame.draw.polygon(self._numbers, number, _band(path, sideways, -1.1, 1.1, 1))
        self._stencil = pygame.transform.smoothscale(self._stencil, board.get_size())

    def add_plug(self, plug: Surface, centre: Path) -> None:
        self._stencil.blit(plug, plug.get_rect(center=centre.round().tolist()))

    def number_at(self, x: int, y: int) -> int | None:
        inside = self._numbers.get_rect().collidepoint(x, y)
        return n - 1 if inside and (n := self._numbers.get_at_mapped((x, y))) else None

    def draw(self, surface: Surface, corner: tuple[int, int], colours: list[Colour]) -> None:
        self._numbers.set_palette([(12, 13, 14), *colours])
        surface.blit(self._numbers, corner)
        surface.blit(self._stencil, corner)


def _band(path: Path, sideways: Path, left: float, right: float, scale: int) -> list[list[int]]:
    outline = np.concatenate([path + left * sideways, (path + right * sideways)[::-1]])
    corners: list[list[int]] = (outline * scale).astype(int).tolist()
    return corners
