"""The aids that let the 1960 machine read thin, off-centre drawings. None is historical."""

from collections.abc import Mapping
from typing import Any

from mark1.camera.aids import AIDS as CAMERA_AIDS
from mark1.camera.aids import has_aids
from mark1.settings import Settings

AIDS: dict[str, Any] = {
    "centre": True,
    "scale": True,
    "stroke_cells": 3,
    "copies": 8,
    "margin": 1.0,
}
"""The settings that have a switch on the panel, and their values when on."""


def with_aids(changes: Mapping[str, Any]) -> Settings:
    """The settings of a new machine. A preset with a camera of its own keeps to that."""
    aided = has_aids(Settings.of(changes.get("preset", "1960")))
    return Settings.of(**({} if aided else AIDS) | dict(changes))


def switches(settings: Settings) -> dict[str, Any]:
    """The aids' values when on: the machine's own, or else its preset's, or else the panel's."""
    return AIDS | {
        name: value
        for source in (Settings.of(settings.preset), settings)
        for name in (*AIDS, *CAMERA_AIDS)
        if (value := getattr(source, name))
    }
