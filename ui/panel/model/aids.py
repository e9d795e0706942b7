"""The aids that let the 1960 machine read thin, off-centre drawings. None is historical."""

from collections.abc import Mapping
from typing import Any

from mark1.settings import Settings

AIDS: dict[str, Any] = {
    "centre": True,
    "scale": True,
    "stroke_cells": 3,
    "copies": 8,
    "margin": 1.0,
}
"""The settings that have a switch on the panel, and their values when on."""
_FURTHER_AIDS = ("deskew", "even_size")


def with_aids(changes: Mapping[str, Any]) -> Settings:
    """The settings of a new machine. The user's own values outrank the aids, as do a preset's."""
    plain = Settings.of(**changes)
    return plain.but(**{name: on for name, on in switches(plain).items() if name not in changes})


def switches(settings: Settings) -> dict[str, Any]:
    """The aids' values when on, for this machine, which keeps those that it has."""
    own = {name: getattr(settings, name) for name in (*AIDS, *_FURTHER_AIDS)}
    return AIDS | {name: value for name, value in own.items() if value}
