"""What is on the screen: the stage of a view and, over it, perhaps that of a dialog."""

from collections.abc import Callable
from io import BytesIO

import pygame
from PIL import Image
from pygame import Rect, Surface

from mark1.ui.panel.dialogs.sheet import Dialog, Veil
from mark1.ui.panel.kit import Area, Widget, fonts, lettering, theme
from mark1.ui.panel.kit.stage import Easel, Stage


class Screen:
    """Lays a stage out afresh whenever its shape, the size or the fonts have changed."""

    def __init__(self, surface: Surface) -> None:
        self.use(surface)
        self.main = Stage(self._easels[0], [])
        self.over: Stage | None = None
        self._over_shape: object = None
        self._behind: Surface | None = None
        self._fonts_found = 0

    @property
    def stage(self) -> Stage:
        """The one that has the pointer."""
        return self.over or self.main

    def use(self, window: Surface) -> None:
        """A window that is too small, as a tiling desktop may make it, shows a corner."""
        self.window_size = size = window.get_size()
        enough = theme.large_enough(size)
        self.window, self.surface = window, window if size == enough else Surface(enough, 0, 32)
        self._easels = Easel(enough), Easel(enough)
        self._main_shape: object = None

    def warm_up(self) -> None:
        """Claim now the memory that the first layout and the first dialog would wait for."""
        for easel in self._easels:
            easel.draft.blit(easel.backdrop, (0, 0))

    def arrange(
        self, shape: object, layout: Callable[[Area], list[Widget]], dialog: Dialog | None
    ) -> None:
        if (found := fonts.searches_done()) != self._fonts_found:
            lettering.set_line.cache_clear()
            self._fonts_found, self._main_shape = found, None
        size = self.surface.get_size()
        if shape != self._main_shape:
            self.main.release(None)
            self.main = Stage(self._easels[0], layout(Area.of_window(size)))
            self._main_shape = shape
            self._behind = self._over_shape = None
        if dialog is None:
            if self.over:
                self.main.uncover()
            self.over = self._behind = self._over_shape = None
        elif (over_shape := (dialog, dialog.shape())) != self._over_shape:
            self.main.release(None)
            widgets = dialog.layout(Area.of_window(size))
            veil = Veil(Area.of_window(size), lambda: self._behind, dialog.spotlight)
            self.over, self._over_shape = Stage(self._easels[1], [veil, *widgets]), over_shape

    def render(self, deadline: float) -> list[Rect]:
        if self.over and not self._behind:
            was_shown = self.main.shown
            self.main.render(self.surface, deadline)
            if was_shown:
                self._behind = self.main.easel.draft
                self._behind.blit(self.surface, (0, 0))
            return []
        changed = self.stage.render(self.surface, deadline)
        if changed and self.window is not self.surface:
            self.window.blit(self.surface, (0, 0))
        return changed


def png_of(surface: Surface) -> bytes:
    file = BytesIO()
    picture = Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))
    picture.save(file, "PNG")
    return file.getvalue()
