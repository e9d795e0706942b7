"""The guided tour: each part of the machine in turn, under a spotlight."""

from collections.abc import Mapping
from functools import partial

from mark1.ui.panel.dialogs.sheet import Action, Dialog, buttons
from mark1.ui.panel.kit import Area, Bay, Keys, Label, Widget
from mark1.ui.panel.words import words

STOPS = ("sensory", "plugboard", "association", "response", "meters", "cards", "console")
_WIDTH, _HEIGHT, _GAP = 320, 216, 14


class Tour(Dialog):
    def __init__(self, regions: Mapping[str, Area]) -> None:
        self.regions, self.stop = regions, 0

    def shape(self) -> int:
        return self.stop

    def layout(self, area: Area) -> list[Widget]:
        name = STOPS[self.stop]
        self.spotlight = self.regions[name].rect
        bay = Bay(_beside(self.regions[name], area), words(f"tour.{name}_title"))
        inner = bay.inner.inset(8, 2)
        foot = inner.cut_bottom(28, gap=4)
        actions: dict[str, Action]
        if self.stop + 1 < len(STOPS):
            actions = {words("tour.next"): partial(self._go, 1), words("ask.close"): self.close}
        else:
            actions = {words("tour.done"): partial(self._go, 1)}
        return [
            bay,
            Label(inner, words(f"tour.{name}"), 12, wrap=True),
            *buttons(foot, actions),
            Label(foot, f"{self.stop + 1} / {len(STOPS)}", faint=True),
        ]

    def keys(self) -> Keys:
        onward = dict.fromkeys(("return", "space", "right"), partial(self._go, 1))
        return {**onward, "left": partial(self._go, -1), "escape": self.close}

    def _go(self, stops: int) -> None:
        if self.stop + stops == len(STOPS):
            self.close()
        else:
            self.stop = max(self.stop + stops, 0)


def _beside(region: Area, window: Area) -> Area:
    """Above a region of the plinth, and on the roomier side of a bay."""
    width, height, gap = (units * window.u for units in (_WIDTH, _HEIGHT, _GAP))
    if region.y > window.height / 2:
        x, y = region.x + (region.width - width) / 2, region.y - gap - height
    else:
        leftward = region.x > window.width - region.x - region.width
        x = region.x - gap - width if leftward else region.x + region.width + gap
        y = region.y + (region.height - height) / 2
    return Area(x, y, width, height, window.u)
