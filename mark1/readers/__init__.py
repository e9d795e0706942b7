"""Patterns from people's files."""

from pathlib import Path

from mark1.camera.framing import Framing, as_stack
from mark1.patterns import Patterns
from mark1.readers.idx import read_idx
from mark1.tasks import TASKS, task


def read_patterns(
    source, settings=None, *, framing=None, encoding="utf-8", label_column=None, features=False
):
    if source in TASKS:
        return task(source, settings.pattern_seed if settings else 0).train
    return from_arrays(*read_idx(Path(source)), settings, framing=framing)


def read_cards(path, settings=None, **options):
    return read_patterns(path, settings, **options).cards


def from_arrays(images, labels, settings=None, *, framing=None):
    stack = as_stack(images)
    if framing is None or not framing.suits(stack):
        framing = Framing.fit(stack, settings)
    return Patterns.labelled(framing.cards(stack), labels, framing)
