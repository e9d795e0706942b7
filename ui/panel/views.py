"""The tabs, in order."""

from collections.abc import Callable

from mark1.ui.panel.kit import View
from mark1.ui.panel.machine_view import MachineView
from mark1.ui.panel.model.bench import Bench

VIEWS: list[Callable[[Bench], View]] = [
    MachineView,
]
