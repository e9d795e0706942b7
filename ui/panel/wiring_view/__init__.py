"""The Wiring tab: try a plugboard's settings, against theory and over many wirings."""

from mark1.ui.panel.wiring_view.view import WiringView

__all__ = ["WiringView"]
