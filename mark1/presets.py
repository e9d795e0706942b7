"""The three presets, as departures from the 1960 values in the table of settings."""

from typing import Any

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
    "excitatory": 1,
    "inhibitory": 2,
    "threshold": 1,
    "window": 0.35,
    "readout": "winner",
    "margin": 3.0,
    "averaging": True,
    "passes": 10,
}


def preset_values(preset: str, a_units: int | None) -> dict[str, Any]:
    """The values that a preset changes, for a machine of `a_units` or of the preset's own size."""
    return {"preset": preset} | {"1960": {}, "ideal": _IDEAL, "modern": _MODERN}[preset]
