"""The three presets, as departures from the 1960 values in the table of settings."""

from typing import Any

from mark1.limits import MAX_A_UNITS

PRESETS = ("1960", "ideal", "modern")

_IDEAL: dict[str, Any] = {
    "photocell_rise_ms": 0,
    "photocell_fall_ms": 0,
    "trip_spread": 0.0,
    "relay_close_ms": 0,
    "relay_open_ms": 0,
    "motor_spread": 0.0,
    "end_stop_volts": 0.0,
    "sockets": 0,
    "max_a_units": 0,
    "max_r_units": 0,
    "single_feed": False,
}

_MODERN: dict[str, Any] = _IDEAL | {
    "a_units": 8000,
    "wiring": "window",
    "readout": "winner",
    "margin": 1.5,
    "averaging": True,
    "brighten": True,
    "centre": True,
    "deskew": True,
    "even_size": True,
    "even_ink": True,
    "vet_aids": True,
    "copies": 1,
}

_BY_SIZE = [
    "excitatory",
    "inhibitory",
    "threshold",
    "window",
    "passes",
    "copy_shift_cells",
    "copy_turn_degrees",
    "copy_stretch",
    "copy_warp_cells",
]
_MODERN_UP_TO = {
    1_500: (1, 1, 1, 0.3, 20, 0.6, 7.0, 0.08, 0.6),
    6_000: (1, 2, 1, 0.35, 15, 0.7, 8.0, 0.1, 0.7),
    20_000: (2, 2, 2, 0.4, 10, 0.7, 8.0, 0.1, 0.7),
    MAX_A_UNITS: (2, 3, 2, 0.4, 10, 1.0, 10.0, 0.12, 1.0),
}
"""More A-units can afford to be choosier, and to learn from wilder copies."""


def preset_values(preset: str, a_units: int | None) -> dict[str, Any]:
    """The values that a preset changes, for a machine of `a_units` or of the preset's own size."""
    if preset != "modern":
        return {"preset": preset} | (_IDEAL if preset == "ideal" else {})
    size = min(most for most in _MODERN_UP_TO if most >= (a_units or _MODERN["a_units"]))
    return {"preset": preset} | _MODERN | dict(zip(_BY_SIZE, _MODERN_UP_TO[size], strict=True))
