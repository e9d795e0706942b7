"""The built-in tasks, which are the same on every computer."""

from __future__ import annotations

from collections.abc import Callable
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from mark1.camera.framing import Framing
from mark1.errors import InputError
from mark1.limits import SIDE
from mark1.patterns import Patterns, listed
from mark1.tasks.figures import SHAPES, bars, random_cards, shapes


class Task(NamedTuple):
    """Training cards, and the task's own test cards if it has any."""

    train: Patterns
    test: Patterns | None = None


def task(name: str, seed: int = 0) -> Task:
    """One of `TASKS`. The seed makes the random choices, where there are any."""
    if name not in _MAKERS:
        raise InputError(f"There is no task {name!r}. Choose among {listed(TASKS)}.")
    return _MAKERS[name](seed)


def _capitals(*faces: str) -> Task:
    from mark1.tasks.letters import dejavu, letter_cards

    cards = np.concatenate([letter_cards(dejavu(face), ascii_uppercase) for face in faces])
    return Task(Patterns.labelled(cards, list(ascii_uppercase) * len(faces)))


def _e_vs_x(seed: int) -> Task:
    """Both letters in every position that keeps them whole; a quarter are kept for testing."""
    from mark1.tasks.letters import dejavu, letter_cards

    cards, labels = [], []
    for letter, card in zip("EX", letter_cards(dejavu("Sans-Bold"), "EX", 14), strict=True):
        rows, columns = card.nonzero()
        for down in range(-rows.min(), SIDE - rows.max()):
            for across in range(-columns.min(), SIDE - columns.max()):
                cards.append(np.roll(card, (down, across), axis=(0, 1)))
                labels.append(letter)
    return Task(*Patterns.labelled(np.array(cards), labels).split(0.25, seed))


def _shapes(seed: int) -> Task:
    """On so coarse a grid a fresh draw often repeats a training card. Those are passed over."""
    train, drawn = shapes(600, seed), shapes(1200, seed, batch=1)
    seen = {card.tobytes() for card in train.cards}
    fresh = np.array([card.tobytes() not in seen for card in drawn.cards])
    picked = [np.flatnonzero(fresh & (drawn.class_of == k))[:100] for k in range(len(SHAPES))]
    return Task(train, drawn[np.sort(np.concatenate(picked))])


def _digits(seed: int) -> Task:
    from sklearn.datasets import load_digits

    digits = load_digits()
    cards = Framing.fit(digits.images).cards(digits.images)
    return Task(*Patterns.labelled(cards, digits.target).split(0.25, seed))


_MAKERS: dict[str, Callable[[int], Task]] = {
    "alphabet": lambda seed: _capitals("Sans-Bold"),
    "two-typefaces": lambda seed: _capitals("Sans-Bold", "Serif-Bold"),
    "e-vs-x": _e_vs_x,
    "bars": lambda seed: Task(bars()),
    "shapes": _shapes,
    "digits": _digits,
    "random": lambda seed: Task(random_cards(100, seed), random_cards(100, seed, batch=1)),
}

TASKS = tuple(_MAKERS)
