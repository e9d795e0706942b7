"""Means over independent trials, with their 95% intervals."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit


class Estimate(NamedTuple):
    """Numbers, or arrays of them. With a single trial, all but the mean are NaN."""

    mean: Any
    sd: Any
    """The spread of single trials."""
    low: Any
    high: Any
    """The 95% interval of the mean."""


def estimate(trials: NDArray[Any], least: float = 0, most: float = np.inf) -> Estimate:
    """Over the last axis: Student's interval cut to what is possible, or Wilson's for yes or no."""
    n, mean = trials.shape[-1], trials.mean(axis=-1)
    if n == 1:
        return Estimate(mean, mean * np.nan, mean * np.nan, mean * np.nan)
    sd = trials.std(axis=-1, ddof=1)
    middle, half = mean, stdtrit(n - 1, 0.975) * sd / np.sqrt(n)
    if trials.dtype == np.bool_:
        pull = ndtri(0.975) ** 2 / n
        middle = (mean + pull / 2) / (1 + pull)
        half = np.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return Estimate(
        mean, sd, np.clip(middle - half, least, mean), np.clip(middle + half, mean, most)
    )
